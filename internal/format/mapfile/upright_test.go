package mapfile

import (
	"bytes"
	"image"
	"image/draw"
	"image/jpeg"
	"slices"
	"testing"
)

func TestAPhotographIsTurnedUpright(t *testing.T) {
	// The stored picture is black, but for a white square in its upper left corner.
	stored := image.NewGray(image.Rect(0, 0, 32, 16))
	draw.Draw(stored, image.Rect(0, 0, 8, 8), image.White, image.Point{}, draw.Src)
	var file bytes.Buffer
	if err := jpeg.Encode(&file, stored, nil); err != nil {
		t.Fatal(err)
	}
	corners := map[byte]image.Point{1: {0, 0}, 2: {31, 0}, 3: {31, 15}, 4: {0, 15}, 5: {0, 0}, 6: {15, 0}, 7: {15, 31}, 8: {0, 31}, 9: {0, 0}}
	for orientation, corner := range corners {
		for _, tiff := range [][]byte{
			{'M', 'M', 0, 42, 0, 0, 0, 8, 0, 1, 1, 0x12, 0, 3, 0, 0, 0, 1, 0, orientation, 0, 0},
			{'I', 'I', 42, 0, 8, 0, 0, 0, 1, 0, 0x12, 1, 3, 0, 1, 0, 0, 0, orientation, 0, 0, 0},
		} {
			img, err := Upright(slices.Concat([]byte("\xff\xd8\xff\xe1\x00\x1eExif\x00\x00"), tiff, file.Bytes()[2:]))
			if err != nil {
				t.Fatal(err)
			}
			isTall := img.Bounds().Dy() == 32
			if grey(img.At(corner.X, corner.Y)) < 200 || isTall != (orientation >= 5 && orientation <= 8) {
				t.Errorf("orientation %d: the picture is %v, and not white at %v", orientation, img.Bounds(), corner)
			}
		}
	}
}
