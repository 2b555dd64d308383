package gz_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wend-robotics/wend/internal/device/gz"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// install puts a script in the place of gz, which lists these versions and otherwise runs the commands.
func install(t *testing.T, versions, commands string) {
	t.Helper()
	dir := t.TempDir()
	script := "#!/bin/sh\nif [ $2 = --versions ]; then printf '" + versions + "'; exit; fi\n" + commands
	must(t, os.WriteFile(filepath.Join(dir, "gz"), []byte(script), 0o700))
	t.Setenv("PATH", dir+":/usr/bin:/bin")
	t.Setenv("HOME", dir)
	t.Setenv("TMPDIR", dir)
}

func start(ctx context.Context, t *testing.T, commands string) (*gz.Process, *gz.Log) {
	t.Helper()
	install(t, "8.10.0", commands)
	gazebo, err := gz.Find(ctx)
	must(t, err)
	partition, err := gz.PartitionFromEnvironment()
	must(t, err)
	log, err := gz.NewLog()
	must(t, err)
	p, err := gazebo.Start(ctx, partition, log)
	must(t, err)
	return p, log
}

func TestFindTakesHarmonicIonicAndJetty(t *testing.T) {
	for listed, want := range map[string]string{`10.1.0\n8.10.0\n`: "8.10.0", `9.5.0\n`: "9.5.0", `10.1.0\n`: "10.1.0", `7.9.0\n18.0.0`: ""} {
		install(t, listed, "")
		gazebo, err := gz.Find(t.Context())
		if (err != nil) != (want == "") || err == nil && gazebo.Version != want {
			t.Errorf("of %s: got %+v, %v", listed, gazebo, err)
		}
	}
}

func TestTheOutputIsKept(t *testing.T) {
	p, log := start(t.Context(), t, `echo hello; printf '\033[1;31m[Err] [World.cc:7] no world\033[0m\n\nb\nc\n' >&2; exit 3`)
	if err := p.Wait(); err == nil || err.Error() != "exit status 3: no world" {
		t.Error(err)
	}
	text, err := os.ReadFile(log.Path())
	must(t, err)
	if !strings.Contains(string(text), "hello\n[Err]") || !slices.Equal(log.LastLines(), []string{"[Err] [World.cc:7] no world", "b", "c"}) {
		t.Errorf("the file has %q, and the last lines are %q", text, log.LastLines())
	}
}

func TestTheUsersSettingsAreFollowedOrLeftOut(t *testing.T) {
	for name, value := range map[string]string{
		"GZ_PARTITION": "/mine/", "GZ_DISCOVERY_MULTICAST_IP": "239.255.0.9", "GZ_DISCOVERY_MSG_PORT": " 10318", "GZ_DISCOVERY_SRV_PORT": "",
		"GZ_IP": "127.0.0.2", "GZ_RELAY": "127.0.0.3", "GZ_TRANSPORT_TOPIC_STATISTICS": "1", "GZ_TRANSPORT_IMPLEMENTATION": "zenoh",
	} {
		t.Setenv(name, value)
	}
	p, log := start(t.Context(), t, `echo $GZ_PARTITION $GZ_DISCOVERY_MULTICAST_IP $GZ_DISCOVERY_MSG_PORT $GZ_DISCOVERY_SRV_PORT \
		$GZ_IP $GZ_RELAY $GZ_TRANSPORT_TOPIC_STATISTICS $GZ_TRANSPORT_IMPLEMENTATION`)
	must(t, p.Wait())
	if got := log.LastLines()[0]; got != "mine 239.255.0.9 10318 10319 127.0.0.1 zeromq" {
		t.Error(got)
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	for _, setting := range []string{
		"GZ_PARTITION=my robot", "GZ_PARTITION=me@home", "GZ_PARTITION=/",
		"GZ_DISCOVERY_MULTICAST_IP=127.0.0.1", "GZ_DISCOVERY_MULTICAST_IP=ff01::1",
		"GZ_DISCOVERY_MSG_PORT=0", "GZ_DISCOVERY_MSG_PORT=-1", "GZ_DISCOVERY_SRV_PORT=65536", "GZ_DISCOVERY_SRV_PORT=ten",
	} {
		t.Run(setting, func(t *testing.T) {
			name, value, _ := strings.Cut(setting, "=")
			t.Setenv(name, value)
			_, err := gz.PartitionFromEnvironment()
			if err == nil || !strings.HasPrefix(err.Error(), name+": ") {
				t.Error(err)
			}
		})
	}
}

func TestSleepEndsWhetherTheProcessWaitsOrSpins(t *testing.T) {
	for _, commands := range []string{"exec sleep 600", "while :; do :; done"} {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		p, _ := start(ctx, t, commands)
		if !p.Sleep(ctx, 100*time.Millisecond) {
			t.Errorf("%s: no time passes", commands)
		}
		cancel()
		if p.Wait() == nil || p.Sleep(ctx, time.Hour) {
			t.Errorf("%s: goes on", commands)
		}
	}
}

func TestStacksWithoutGDB(t *testing.T) {
	p, _ := start(t.Context(), t, "while :; do sleep 1; done")
	t.Setenv("PATH", "")
	stacks := p.Stacks(t.Context())
	for _, want := range []string{"\tgz\t", "gdb gave no stacks", "TestStacksWithoutGDB"} {
		if !strings.Contains(stacks, want) {
			t.Errorf("no %q in %s", want, stacks)
		}
	}
}
