//go:build accept && (dds || rclgo)

package live

import "testing"

func TestAcceptLive(t *testing.T) { cleanWithOneProcessANode(t, "flat") }
