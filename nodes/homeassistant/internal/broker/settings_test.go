package broker

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestURLs(t *testing.T) {
	for text, want := range map[string]string{
		"mqtt://hub":                    "@mqtt://hub:1883",
		"MQTTS://wend@hub/":             "wend@mqtts://hub:8883",
		"ssl://me@example.org@[::1]:42": "me@example.org@mqtts://[::1]:42",
	} {
		s, err := Params{URL: text}.Load()
		if got := s.user + "@" + s.url().String(); err != nil || got != want {
			t.Errorf("%s: got %s and %v", text, got, err)
		}
	}
	for _, text := range []string{
		"hub", "hub:1883", "http://hub", "mqtt://", "mqtt://hub:0", "mqtt://hub:70000", "mqtt://hub?password=secret",
		"mqtt://a:secret@hub", "a:secret@hub", "mqtt://a:secret/1@hub", "mqtt://a:1/secret@hub", "mqtt://a:1#secret@hub", "mqtt://a:%secret@hub",
	} {
		if _, err := (Params{URL: text}).Load(); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestFiles(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	for content, want := range map[string]string{
		"a b": "a b", "a b\n": "a b", "\ufeffa b\r\n\r\n": "a b",
		"": "", "\n": "", "wend\na b\n": "", "\xff\xfea\x00b\x00": "",
	} {
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		s, err := Params{URL: "mqtt://wend@hub", PasswordFile: file}.Load()
		if s.password != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q and %v", content, s.password, err)
		}
	}
	for p, want := range map[Params]string{
		{URL: "mqtt://hub", PasswordFile: file}: "needs a user",
		{URL: "mqtt://hub", CAFile: file}:       "begin the URL with mqtts://",
		{URL: "mqtts://hub", CAFile: file}:      "no certificate in it",
	} {
		if _, err := p.Load(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v", p, err)
		}
	}
}
