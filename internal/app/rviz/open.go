package rviz

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
)

// File writes the configuration to the user's cache, under a name that follows from its text.
// A file that is there already stays as it is, so what the user has saved in RViz is back the next time.
func (c Config) File() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no folder for RViz's configuration: %w", err)
	}
	text := []byte(c.Text())
	path := filepath.Join(cache, "wend", fmt.Sprintf("%08x.rviz", crc32.ChecksumIEEE(text)))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return "", err
	}
	return path, renameio.WriteFile(path, text, 0o600)
}

// CheckInstalled returns an error unless RViz is on the path.
func CheckInstalled() error {
	_, err := findProgram()
	return err
}

func findProgram() (string, error) {
	program, err := exec.LookPath("rviz2")
	if err != nil {
		return "", errors.New("rviz2 is not on the path; install ros-$ROS_DISTRO-rviz2, and source ROS 2's setup file")
	}
	return program, nil
}

// Open replaces this process with RViz. It returns only if that fails.
func Open(configFile string, rosArgs []string) error {
	program, err := findProgram()
	if err != nil {
		return err
	}
	args := append([]string{program, "-d", configFile, "--ros-args"}, rosArgs...)
	return syscall.Exec(program, args, os.Environ()) //nolint:gosec // The arguments are the user's own.
}
