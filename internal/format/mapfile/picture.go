package mapfile

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	_ "image/gif"  // a format of floor plans
	_ "image/jpeg" // a format of floor plans
	"image/png"

	_ "golang.org/x/image/bmp"  // a format of floor plans
	_ "golang.org/x/image/tiff" // a format of floor plans
	_ "golang.org/x/image/webp" // a format of floor plans

	"github.com/wend-robotics/wend/internal/file/input"
	"github.com/wend-robotics/wend/nav/grid"
)

const (
	// MaxPixels is the largest size of a floor plan or a map.
	MaxPixels = 25_000_000
	// PictureLimitMB is the largest size of a picture's file.
	PictureLimitMB = 128
	freeFromGrey   = 250
	unknownGrey    = 205
)

// ReadPicture reads a bare floor plan, with its origin at the lower left.
// Pixels that are darker than 250 or transparent are occupied.
func ReadPicture(path string, resolution float64) (grid.Occupancy, error) {
	return readPixels(path, resolution, func(c color.Color) int8 {
		if grey(c) < freeFromGrey {
			return grid.Occupied
		}
		return grid.Free
	})
}

func grey(c color.Color) uint8 { return color.GrayModel.Convert(c).(color.Gray).Y }

func readPixels(path string, resolution float64, value func(color.Color) int8) (grid.Occupancy, error) {
	img, err := decode(path)
	if err != nil {
		return grid.Occupancy{}, err
	}
	b := img.Bounds()
	m := grid.New[int8](grid.Layout{Resolution: resolution, Width: b.Dx(), Height: b.Dy()})
	for i := range m.Cells {
		c := m.Cell(i)
		m.Cells[i] = value(img.At(b.Min.X+c.X, b.Max.Y-1-c.Y))
	}
	return m, nil
}

func decode(path string) (image.Image, error) {
	data, err := input.Read(path, PictureLimitMB)
	if err != nil {
		return nil, err
	}
	img, err := decodeBytes(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return img, nil
}

func decodeBytes(data []byte) (image.Image, error) {
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if errors.Is(err, image.ErrFormat) {
		return nil, errors.New("not a picture; save it as PNG, PGM, JPEG, BMP, GIF, TIFF or WebP")
	}
	if pixels := float64(size.Width) * float64(size.Height); err == nil && (pixels > MaxPixels || pixels == 0) {
		return nil, fmt.Errorf("size: %d × %d pixels is outside the limit of 1 to %d; crop or scale the picture",
			size.Width, size.Height, MaxPixels)
	}
	var img image.Image
	if err == nil {
		img, _, err = image.Decode(bytes.NewReader(data))
	}
	if err != nil {
		return nil, fmt.Errorf("the picture is damaged or cut short (%w); export it again", err)
	}
	return img, nil
}

// picture draws a map in map_server's greys.
func picture(m grid.Occupancy) *image.Gray {
	img := image.NewGray(image.Rect(0, 0, m.Width, m.Height))
	for i, value := range m.Cells {
		c := m.Cell(i)
		var shade color.Gray
		if value == grid.Unknown {
			shade.Y = unknownGrey
		} else if grid.IsFree(value) {
			shade.Y = 254
		}
		img.SetGray(c.X, m.Height-1-c.Y, shade)
	}
	return img
}

// EncodePNG returns a picture of m that [ReadPicture] reads back.
func EncodePNG(m grid.Occupancy) ([]byte, error) {
	var out bytes.Buffer
	err := png.Encode(&out, picture(m))
	return out.Bytes(), err
}
