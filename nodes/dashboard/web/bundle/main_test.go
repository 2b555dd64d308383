package main

import (
	"bytes"
	"os"
	"testing"
)

func TestTheScriptIsCurrent(t *testing.T) {
	want, err := bundle("..")
	if got, _ := os.ReadFile("../" + output); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s is out of date; run make generate. %v", output, err)
	}
}
