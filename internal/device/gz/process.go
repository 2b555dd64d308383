package gz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"syscall"
	"time"
)

// versions are those of gz-sim in Gazebo Harmonic, Ionic and Jetty, in the order in which they are preferred.
var versions = []string{"8", "9", "10"}

var errMissing = errors.New(`cannot find Gazebo Harmonic, Ionic or Jetty (gz sim 8, 9 or 10); ` +
	`run "make gazebo" in Wend's folder, or put your own gz on the PATH`)

// Gazebo is an installation of Gazebo.
type Gazebo struct {
	Version string // of gz-sim
	program string
	env     []string
}

// Find locates Gazebo. It prefers the gz that is on the PATH to the one that "make gazebo" installs.
func Find(ctx context.Context) (*Gazebo, error) {
	home, _ := os.UserHomeDir()
	for _, name := range []string{"gz", filepath.Join(home, ".local/share/wend/gazebo/bin/gz")} {
		program, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		g := &Gazebo{program: program, env: condaEnvironment(filepath.Dir(filepath.Dir(program)))}
		command := exec.CommandContext(ctx, program, "sim", "--versions")
		command.Env = append(os.Environ(), g.env...)
		installed, _ := command.Output() // This fails for the gz of Gazebo Classic.
		for _, major := range versions {
			g.Version = regexp.MustCompile(`(?m)^` + major + `\.\S+`).FindString(string(installed))
			if g.Version != "" {
				return g, nil
			}
		}
	}
	return nil, errMissing
}

// condaEnvironment returns the variables that a conda prefix needs.
func condaEnvironment(prefix string) []string {
	if _, err := os.Stat(filepath.Join(prefix, "conda-meta")); err != nil {
		return nil
	}
	return []string{"PATH=" + prefix + "/bin:" + os.Getenv("PATH"), "OGRE2_RESOURCE_PATH=" + prefix + "/lib/OGRE-Next"}
}

// Process is a running program of Gazebo's.
type Process struct {
	id    int
	ended chan struct{}
	err   error
}

// Start runs "gz sim" on the loopback interface until it ends, or ctx is done.
// It leaves no process behind, even if this one is killed.
func (g *Gazebo) Start(ctx context.Context, partition Partition, log *Log, args ...string) (*Process, error) {
	command := exec.CommandContext(ctx, g.program, append([]string{"sim", "--force-version", g.Version}, args...)...)
	command.Env = append(partition.environment(), g.env...)
	command.Stdout, command.Stderr = log, log
	command.WaitDelay = time.Second
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	// Gazebo has nothing to save, and sometimes hangs on a gentler signal.
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	log.Note(command.String())
	p := &Process{ended: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Pdeathsig fires when the thread that started the process ends, so that thread must stay.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.ended)
		started <- command.Start()
		err := command.Wait()
		logged := log.firstError()
		if err != nil || logged != "" {
			p.err = fmt.Errorf("%w%s", cmp.Or(err, errors.New("exit status 0")), logged)
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	p.id = command.Process.Pid
	return p, nil
}

// Wait waits for the end of the process. The error has the first one that Gazebo has logged lately.
func (p *Process) Wait() error {
	<-p.ended
	return p.err
}
