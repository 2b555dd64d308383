<?xml version="1.0"?>
<!-- For navigator:=nav2. A cleaning robot fails mostly by standing at a wall, so this backs up at once, and gives up soon. -->
<root BTCPP_format="4" main_tree_to_execute="Trip">
  <BehaviorTree ID="Trip">
    <RecoveryNode number_of_retries="3">
      <PipelineSequence>
        <RateController hz="0.5">
          <ComputePathToPose goal="{goal}" path="{path}" planner_id="GridBased" error_code_id="{compute_path_error_code}"/>
        </RateController>
        <FollowPath path="{path}" controller_id="FollowPath" error_code_id="{follow_path_error_code}"/>
      </PipelineSequence>
      <Fallback>
        <BackUp backup_dist="0.08" backup_speed="0.1" time_allowance="2.0"/>
        <Spin spin_dist="1.57"/>
      </Fallback>
    </RecoveryNode>
  </BehaviorTree>
</root>
