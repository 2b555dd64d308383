package state

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"

	"github.com/wend-robotics/wend/nav/geom"
	"github.com/wend-robotics/wend/nav/grid"
)

const mostCells = 256 << 20

// Grid is a grid in a file. Its cells are gzipped, which also shows if they are damaged.
type Grid[T bool | int8 | uint8 | uint16] struct{ grid.Grid[T] }

type storedGrid struct {
	Origin     [2]float64 `json:"origin"`
	Resolution float64    `json:"resolution"`
	Size       [2]uint16  `json:"size"`
	Cells      Packed     `json:"cells"`
}

// Filled refuses a grid that was missing from its file.
func (g Grid[T]) Filled() error {
	if g.Size() == 0 {
		return errors.New("a grid is missing")
	}
	return nil
}

// MarshalJSON implements [json.Marshaler].
func (g Grid[T]) MarshalJSON() ([]byte, error) {
	cells, err := binary.Append(nil, binary.LittleEndian, g.Cells)
	if err != nil {
		return nil, err
	}
	return json.Marshal(storedGrid{[2]float64{g.Origin.X, g.Origin.Y}, g.Resolution, [2]uint16{uint16(g.Width), uint16(g.Height)}, cells})
}

// UnmarshalJSON implements [json.Unmarshaler].
func (g *Grid[T]) UnmarshalJSON(text []byte) error {
	var s storedGrid
	if err := json.Unmarshal(text, &s); err != nil {
		return err
	}
	l := grid.Layout{Origin: geom.Point{X: s.Origin[0], Y: s.Origin[1]}, Resolution: s.Resolution, Width: int(s.Size[0]), Height: int(s.Size[1])}
	if l.Size()*binary.Size(new(T)) != len(s.Cells) || l.Size() > 0 && (l.Resolution < 0.001 || l.Resolution > 1 || l.Origin.Len() > 1e6) {
		return errors.New("a grid does not fit its layout")
	}
	g.Grid = grid.New[T](l)
	_, err := binary.Decode(s.Cells, binary.LittleEndian, g.Cells)
	return err
}

// Packed is bytes that a file holds gzipped.
type Packed []byte

// MarshalJSON implements [json.Marshaler].
func (p Packed) MarshalJSON() ([]byte, error) {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // only a bad level fails
	if _, err := w.Write(p); errors.Join(err, w.Close()) != nil {
		return nil, err
	}
	return json.Marshal(packed.Bytes())
}

// UnmarshalJSON implements [json.Unmarshaler].
func (p *Packed) UnmarshalJSON(text []byte) error {
	var packed []byte
	if err := json.Unmarshal(text, &packed); err != nil {
		return err
	}
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		*p, err = io.ReadAll(io.LimitReader(r, mostCells))
	}
	return err
}
