//go:build gazebo && (dds || rclgo)

package live

import "testing"

// cleanAmongHazards has the cleaner find each kind of hazard in Gazebo, and not fall.
func cleanAmongHazards(t *testing.T, world string) {
	t.Helper()
	out := t.TempDir()
	p := spawn(t, wend, "clean", "-v", "--robot", "gazebo", "--body", "cleaner", "--world", world, "--out", out)
	p.wait(3 * missionTimeout)
	p.expect("kind=cliff", "kind=echo", "kind=cable", "falls 0")
	expectClean(t, out)
}

func TestGazeboHasHazards(t *testing.T) { cleanAmongHazards(t, "testdata/hazards.yaml") }
