package main

import (
	"bytes"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestGeneratedCodeIsCurrent(t *testing.T) {
	files, err := generate("../../../msgs")
	if err != nil || len(files) == 0 {
		t.Fatal(len(files), err)
	}
	for path, want := range files {
		if got, _ := os.ReadFile(path); !bytes.Equal(got, want) {
			t.Errorf("%s is out of date; run go generate ./msgs", path)
		}
	}
}

func TestEveryFormOfField(t *testing.T) {
	const text = "# Doc.\r\nstring A_B=\"x # y\"\r\n\r\nuint8[16] goal_id  # id\r\n" +
		"string<=5[<=2] names\r\nfloat64 w 1.0\r\nint32[] n [1, 2]\r\n"
	def, err := parse("p", "msg", "M", text)
	if err != nil {
		t.Fatal(err)
	}
	source, err := emit("p", []definition{def}, nil)
	for _, want := range []string{
		`MAB string = "x # y"`, "GoalID [16]uint8 // id", "Names []string", "W: 1.0,", "N: []int32{1, 2},", `"p/msg/M"`,
	} {
		if !strings.Contains(strings.Join(strings.Fields(string(source)), " "), want) {
			t.Errorf("no %s in:\n%s%v", want, source, err)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"bool a\nbool\n---\n": "line 2",
		"bool a\n":            "needs 2",
		"Missing a\n---\n":    "unknown type p/Missing",
	} {
		def, err := parse("p", "srv", "S", text)
		if err == nil {
			_, err = emit("p", []definition{def}, nil)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	const sample = "uint8 A=1\nstring<=5[<=3] names # a comment\nfloat64 x 1.5\n---\nother/Type[4] y\n"
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := parse("p", "srv", "Name", text); err != nil && text == sample {
			t.Error(err)
		}
	})
}

func TestADistributionsMistakesAreNamed(t *testing.T) {
	for _, c := range []struct{ path, text, want string }{
		{"p/msg/M.msg", "uint8 LOST=2\nuint8 code\n", "LOST is 2, but 1 in Jazzy"},
		{"p/msg/M.msg", "uint16 code\n", "in kilted: field code has another type"},
		{"p/msg/M.msg", "uint8 code\nNew more\n", "unknown type p/New"},
		{"p/msg/Other.msg", "uint8 code\n", "p/msg/Other in kilted: it must stand for one of Jazzy's types"},
	} {
		root := t.TempDir()
		err := os.CopyFS(root, fstest.MapFS{
			"p/msg/M.msg":              {Data: []byte("uint8 LOST=1\nuint8 code\n")},
			"distros/kilted/" + c.path: {Data: []byte(c.text)},
		})
		if err == nil {
			_, err = generate(root)
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %s", c.text, err, c.want)
		}
	}
}
