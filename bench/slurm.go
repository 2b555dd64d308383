package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
)

// slurmFlags say how an experiment goes to a cluster. Its nodes must share the working directory and the output folder.
type slurmFlags struct {
	submit  bool
	jobs    int
	options []string
}

// submitArray submits the shards, and a job that merges them once they have ended.
func (s slurmFlags) submitArray(ctx context.Context, e Experiment, o Options) error {
	if _, err := exec.LookPath("sbatch"); err != nil {
		return errors.New("--slurm: there is no sbatch here; run this on the cluster's login node")
	}
	p, err := prepare(ctx, e, o)
	if err != nil {
		return err
	}
	dir, err := filepath.Abs(filepath.Join(o.Out, "slurm"))
	if err != nil {
		return err
	}
	program, err := copyProgram(o.worker[0], dir)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnfinished, err)
	}
	cores := cmp.Or(o.Cores, 1)
	command := slices.Concat(commandLine{program}, o.arguments, commandLine{"--out", o.Out, "--cores", fmt.Sprint(cores)})
	if o.AllFiles {
		command = append(command, "--all-files")
	}
	// Slurm would read a % in the folder's name as a pattern.
	logs := "--output=" + strings.ReplaceAll(dir, "%", "%%")
	shards := min(s.jobs, len(p.distinct()))
	array, err := s.sbatch(ctx, fmt.Sprintf(`%v --shard "$SLURM_ARRAY_TASK_ID/%d"`, command, shards),
		"--job-name=wend-bench", logs+"/%A-%a.log", fmt.Sprintf("--array=1-%d", shards), fmt.Sprintf("--cpus-per-task=%d", cores))
	if err != nil {
		return err
	}
	merge, err := s.sbatch(ctx, command.String()+" --merge", "--job-name=wend-merge", logs+"/%j-merge.log", "--dependency=afterany:"+array)
	if err != nil {
		return fmt.Errorf("job %s runs the shards, but none will merge them: %w", array, err)
	}
	o.printf("job %s runs %d shards, and job %s then writes the tables to %s; their logs are in %s\n", array, shards, merge, o.Out, dir)
	return nil
}

// copyProgram gives the jobs this very build, wherever it is now and whatever is built while they wait.
func copyProgram(program, dir string) (string, error) {
	code, err := os.ReadFile(program)
	if err != nil {
		return "", err
	}
	dir = filepath.Join(dir, fmt.Sprintf("%.12s", fileDigests{}.of(program)))
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	copied := filepath.Join(dir, filepath.Base(program))
	return copied, renameio.WriteFile(copied, code, 0o755, renameio.WithTempDir(dir))
}

// sbatch returns the job's id.
func (s slurmFlags) sbatch(ctx context.Context, line string, options ...string) (string, error) {
	var complaint strings.Builder
	command := exec.CommandContext(ctx, "sbatch", slices.Concat([]string{"--parsable"}, options, s.options)...)
	command.Stdin = strings.NewReader("#!/bin/sh\nexec " + line + "\n")
	command.Stderr = &complaint
	printed, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%w: %s", ErrUnfinished, cmp.Or(strings.TrimSpace(complaint.String()), "sbatch: "+err.Error()))
	}
	id, _, _ := strings.Cut(strings.TrimSpace(string(printed)), ";") // The cluster's name may follow.
	return id, nil
}
