package orderfile_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/wend-robotics/wend/internal/format/orderfile"
)

const plain = "time,from,to,size,priority,deadline,pin\n11:50,Café,101,2,high,12:20,0042\n12:05:30,,102,,,,\n"

func TestEveryWayOfSavingGivesTheSameDay(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(plain, ",", "\t"))
	if err != nil {
		t.Fatal(err)
	}
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plain) }
	want := []orderfile.Order{
		{From: "Café", To: "101", Size: 2, Priority: 1, Deadline: 1800, PIN: "0042"},
		{To: "102", Size: 1, Time: 930},
	}
	for name, text := range map[string]string{
		"plain":              plain,
		"Excel":              "\ufeffsep=;\r\n" + replace(",", ";", "\n", "\r\n") + ";;;;;;\r\n",
		"Unicode text":       wide,
		"typed":              "\n" + replace(",", " , ", "\n", "\r\r", "time", "Time", "high", "HIGH"),
		"quoted, more cells": replace("Café", `"Café"`, "pin\n", "pin,Notes\n", "0042", `0042,"hot, please"`),
		"twelve hours":       replace("11:50", "11:50 AM", "12:20", "12:20:00\u202fPM", "12:05:30", "12:05:30 p.m."),
		"over midnight":      replace("11:50", "2027-02-28 23:50", "12:20", "2027-03-01T00:20", "12:05:30", "2027-03-01 0:05:30"),
		"one local date":     replace("11:50", "1/3/2027 11:50", "12:20", "1/3/2027 12:20", "12:05:30", "1/3/2027 12:05:30"),
		"seconds, unsorted":  "TO;from;time;deadline;size;priority;pin\n102;;930,0\n101;Café;0;1800;2;1;0042",
	} {
		day, err := orderfile.Parse([]byte(text))
		for i := range day.Orders {
			day.Orders[i].Line, day.Orders[i].ID = 0, ""
		}
		if err != nil || !slices.Equal(day.Orders, want) {
			t.Errorf("%s: got %+v, %v", name, day.Orders, err)
		}
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	const header = "time,from,to\n"
	for text, want := range map[string]string{
		"":                            "has no orders",
		header:                        "has no orders",
		"8:00,a,b\n8:01,a,b":          "line 1: no column is called time",
		"time,from,to,To\n1,a,b":      "two columns are called to",
		header + "\n8:00,a,":          "line 3: to: is empty",
		header + "8:61,a,b":           `cannot use "8:61"`,
		header + "13:00 PM,a,b":       "cannot use",
		header + "8:00,a,b\n30,a,b":   "write them all alike",
		header + "0.34,a,b\n0.35,a,b": "fractions of a day",
		header + "1,5,a,b":            "more cells",
		header + "1,Caf\xe9,b":        "CSV UTF-8",
		header + "999999,a,b":         "limit of 48",
		header + "1/2/27 8:00,a,b\n2/2/27 8:00,a,b": "read in two ways",
		"time,from,to,pin\n1,a,b,42":                "leading zeros",
		"time,from,to,size\n1,a,b,big":              "size: cannot use",
		"time,from,to,priority\n1,a,b,11":           "priority: cannot use",
		"time,from,to,deadline\n9:00,a,b,8:00":      "deadline: give a time within",
		"time,from,to,id\n1,a,b,x\n2,a,b,x":         "line 3: id",
		header + strings.Repeat("1,a,b\n", 5001):    "limit of 5000",
	} {
		if _, err := orderfile.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(plain))
	f.Fuzz(func(t *testing.T, data []byte) {
		day, err := orderfile.Parse(data)
		if err == nil && (len(day.Orders) == 0 || day.Orders[0].Time < 0) {
			t.Errorf("got %+v", day)
		}
	})
}
