package urdf_test

import (
	"testing"

	"github.com/wend-robotics/wend/urdf"
)

func TestBuiltInNamesTakeAnyLetterCase(t *testing.T) {
	for name, want := range map[string]string{"": urdf.Vacuum, "Vacuum": urdf.Vacuum, "COURIER": urdf.Courier} {
		if got, err := urdf.Read(name); err != nil || string(got) != want {
			t.Errorf("%q gives another robot: %v", name, err)
		}
	}
}
