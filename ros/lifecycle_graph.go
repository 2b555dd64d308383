package ros

import (
	"slices"

	lifecycle "github.com/wend-robotics/wend/msgs/lifecycle_msgs"
)

// This is the default state machine of rcl_lifecycle, with its labels and in its order.
var (
	stateUnknown         = lifecycle.State{ID: lifecycle.StatePrimaryStateUnknown, Label: "unknown"}
	stateUnconfigured    = lifecycle.State{ID: lifecycle.StatePrimaryStateUnconfigured, Label: "unconfigured"}
	stateInactive        = lifecycle.State{ID: lifecycle.StatePrimaryStateInactive, Label: "inactive"}
	stateActive          = lifecycle.State{ID: lifecycle.StatePrimaryStateActive, Label: "active"}
	stateFinalized       = lifecycle.State{ID: lifecycle.StatePrimaryStateFinalized, Label: "finalized"}
	stateConfiguring     = lifecycle.State{ID: lifecycle.StateTransitionStateConfiguring, Label: "configuring"}
	stateCleaningUp      = lifecycle.State{ID: lifecycle.StateTransitionStateCleaningup, Label: "cleaningup"}
	stateShuttingDown    = lifecycle.State{ID: lifecycle.StateTransitionStateShuttingdown, Label: "shuttingdown"}
	stateActivating      = lifecycle.State{ID: lifecycle.StateTransitionStateActivating, Label: "activating"}
	stateDeactivating    = lifecycle.State{ID: lifecycle.StateTransitionStateDeactivating, Label: "deactivating"}
	stateErrorProcessing = lifecycle.State{ID: lifecycle.StateTransitionStateErrorprocessing, Label: "errorprocessing"}

	lifecycleStates = []lifecycle.State{
		stateUnknown, stateUnconfigured, stateInactive, stateActive, stateFinalized,
		stateConfiguring, stateCleaningUp, stateShuttingDown, stateActivating, stateDeactivating, stateErrorProcessing,
	}
	lifecycleGraph = slices.Concat(
		edge(lifecycle.TransitionTransitionConfigure, "configure", stateUnconfigured, stateConfiguring),
		outcomes(lifecycle.TransitionTransitionOnConfigureSuccess, stateConfiguring, stateInactive, stateUnconfigured, stateErrorProcessing),
		edge(lifecycle.TransitionTransitionCleanup, "cleanup", stateInactive, stateCleaningUp),
		outcomes(lifecycle.TransitionTransitionOnCleanupSuccess, stateCleaningUp, stateUnconfigured, stateInactive, stateErrorProcessing),
		edge(lifecycle.TransitionTransitionActivate, "activate", stateInactive, stateActivating),
		outcomes(lifecycle.TransitionTransitionOnActivateSuccess, stateActivating, stateActive, stateInactive, stateErrorProcessing),
		edge(lifecycle.TransitionTransitionDeactivate, "deactivate", stateActive, stateDeactivating),
		outcomes(lifecycle.TransitionTransitionOnDeactivateSuccess, stateDeactivating, stateInactive, stateActive, stateErrorProcessing),
		edge(lifecycle.TransitionTransitionUnconfiguredShutdown, "shutdown", stateUnconfigured, stateShuttingDown),
		edge(lifecycle.TransitionTransitionInactiveShutdown, "shutdown", stateInactive, stateShuttingDown),
		edge(lifecycle.TransitionTransitionActiveShutdown, "shutdown", stateActive, stateShuttingDown),
		outcomes(lifecycle.TransitionTransitionOnShutdownSuccess, stateShuttingDown, stateFinalized, stateFinalized, stateErrorProcessing),
		outcomes(lifecycle.TransitionTransitionOnErrorSuccess, stateErrorProcessing, stateUnconfigured, stateFinalized, stateFinalized),
	)
)

type transitions = []lifecycle.TransitionDescription

func edge(id uint8, label string, from, to lifecycle.State) transitions {
	return transitions{{Transition: lifecycle.Transition{ID: id, Label: label}, StartState: from, GoalState: to}}
}

// outcomes returns the three ways out of a transition state. Their ids follow that of success, which comes first.
func outcomes(successID uint8, from, onSuccess, onFailure, onError lifecycle.State) transitions {
	return slices.Concat(
		edge(successID, "transition_success", from, onSuccess),
		edge(successID+1, "transition_failure", from, onFailure),
		edge(successID+2, "transition_error", from, onError),
	)
}

func transitionsFrom(state lifecycle.State) transitions {
	return slices.DeleteFunc(slices.Clone(lifecycleGraph), func(d lifecycle.TransitionDescription) bool { return d.StartState != state })
}
