//go:build accept && gazebo && (dds || rclgo)

package live

import (
	"fmt"
	"testing"
)

func TestAcceptGazebo(t *testing.T) {
	for seed := 1; seed <= 3; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			contacts := cleanInGazebo(t, "flat", seed).Contacts
			if contacts > 2 {
				t.Errorf("%d contacts", contacts)
			}
		})
	}
}

func TestAcceptGazeboHazards(t *testing.T) { cleanAmongHazards(t, "hazards") }
