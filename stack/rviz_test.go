package stack_test

import (
	"testing"

	"github.com/wend-robotics/wend/internal/app/rviz"
)

func TestRVizsConfigurationIsCurrent(t *testing.T) {
	keepCurrent(t, "launch/wend.rviz", rviz.Config{}.Text())
}
