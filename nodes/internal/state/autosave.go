package state

import (
	"cmp"
	"time"

	"github.com/wend-robotics/wend/msgs/wend_msgs"
	"github.com/wend-robotics/wend/ros"
)

const autosavePeriod = time.Second

// Autosave saves content that is large or changes all the time, on a background goroutine.
//
// Once a second it calls snapshot, which returns a copy of the content, or nil if too little has changed. Urgent is
// true after the mission has changed state, before a change of floors, and when the node closes. Then snapshot should
// return a copy if anything at all has changed.
func (f *File[T]) Autosave(snapshot func(urgent bool) *T) {
	a := &autosaver[T]{file: f, snapshot: snapshot}
	f.flush = a.flush
	if f.store == nil {
		return
	}
	f.node.Every(autosavePeriod, a.saveInBackground)
	ros.Subscribe(f.node, "mission_status", ros.LatchedQoS(), a.onMissionStatus)
}

type autosaver[T Content] struct {
	file     *File[T]
	snapshot func(urgent bool) *T

	missionState string
	urgent       bool
	saving       bool
	// unsaved is the last snapshot, until it is on disk. An urgent save tries it again.
	unsaved *T
}

func (a *autosaver[T]) onMissionStatus(status *wend_msgs.MissionStatus) {
	if status.State != a.missionState {
		a.missionState = status.State
		a.urgent = true
	}
}

func (a *autosaver[T]) saveInBackground() {
	if a.saving {
		return
	}
	content := a.snapshot(a.urgent)
	if a.urgent {
		content = cmp.Or(content, a.unsaved)
		a.urgent = false
	}
	if content == nil {
		return
	}
	a.saving = true
	a.unsaved = content

	var err error
	epoch := a.file.epoch
	write := func() {
		a.file.writing.Lock()
		defer a.file.writing.Unlock()
		if a.file.epoch == epoch {
			err = a.file.write(*content)
		}
	}
	done := func() {
		a.saving = false
		if a.file.epoch != epoch {
			return
		}
		a.file.failure = err
		if err == nil {
			a.unsaved = nil
		}
	}
	a.file.node.Go(write, done)
}

// flush saves any remaining change before it returns.
func (a *autosaver[T]) flush() {
	content := cmp.Or(a.snapshot(true), a.unsaved)
	a.unsaved = nil
	if content == nil {
		return
	}
	if err := a.file.Save(*content); err != nil {
		a.file.node.Log().Error(err.Error())
	}
}
