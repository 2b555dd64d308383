package geom

// Warp is how a map was bent: each place moves as the keyframe nearest to it did.
type Warp struct {
	Before, After []Pose // the same keyframes, at least one
}

// Inverse returns the warp that undoes w.
func (w Warp) Inverse() Warp { return Warp{w.After, w.Before} }

// At returns the rigid motion around a point.
func (w Warp) At(p Point) Pose {
	nearest := 0
	for i, k := range w.Before {
		if a, b := k.Sub(p), w.Before[nearest].Sub(p); a.Dot(a) < b.Dot(b) {
			nearest = i
		}
	}
	return w.After[nearest].Compose(w.Before[nearest].Inverse())
}

// Move returns where a pose has gone.
func (w Warp) Move(p Pose) Pose { return w.At(p.Point).Compose(p) }
