"""Compare the navigator's state machine with that of a node of rclpy's."""

from lifecycle_msgs.srv import GetAvailableStates, GetAvailableTransitions
import rclpy
from rclpy.lifecycle import LifecycleNode

rclpy.init()
node = LifecycleNode('reference')


def ask(server, service, kind):
    client = node.create_client(kind, f'/{server}/{service}')
    client.wait_for_service()
    future = client.call_async(kind.Request())
    rclpy.spin_until_future_complete(node, future)
    return future.result()


def compare(service, kind):
    ours, theirs = ask('navigator', service, kind), ask('reference', service, kind)
    assert ours == theirs, f'{ours}\n{theirs}'
    return ours


states = compare('get_available_states', GetAvailableStates).available_states
graph = compare('get_transition_graph', GetAvailableTransitions).available_transitions
print(f'the same {len(states)} states and {len(graph)} transitions')
