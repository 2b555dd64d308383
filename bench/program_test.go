package bench_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/wend-robotics/wend/bench"
)

const programRole = "WEND_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(programRole) != "" {
		bench.Main(bench.Experiment{}, testMethods)
		return
	}
	m.Run()
}

func execute(t *testing.T, dir string, command ...string) string {
	t.Helper()
	c := exec.CommandContext(t.Context(), command[0], command[1:]...)
	c.Dir = dir
	printed, err := c.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
	return string(printed)
}

func expect(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(text) {
			t.Errorf("want %s in\n%s", pattern, text)
		}
	}
}

func TestAProgramSurvivesMethodsThatExitOrHang(t *testing.T) {
	dir := inRoom(t, "clean").Folder
	t.Setenv(programRole, "1")
	for settings, want := range map[string]string{
		"strategies: exits":             `,exits,1,crashed,.*exit status 7`,
		"strategies: hangs\ntimeout: 1": `,hangs,1,out_of_time,`,
	} {
		must(t, os.WriteFile(filepath.Join(dir, "e.yaml"), []byte("version: 1\njob: clean\nworlds: room.yaml\n"+settings), 0o600))
		expect(t, execute(t, dir, os.Args[0], "e.yaml"), "warning: 1 of the runs broke off")
		expect(t, read(t, dir, "out", "runs.csv"), want)
	}
}

func TestTheExampleAsAModuleOfItsOwn(t *testing.T) {
	const wend = "github.com/wend-robotics/wend"
	root, err := filepath.Abs("..")
	must(t, err)
	dir := inRoom(t, "clean").Folder
	must(t, os.CopyFS(dir, os.DirFS("../examples/bench")))
	for name, text := range map[string]string{
		"go.mod":  strings.Replace(read(t, root, "go.mod"), wend, "example.com/idea", 1),
		"go.sum":  read(t, root, "go.sum"),
		"main.go": strings.NewReplacer(`"flat"`, `"room.yaml"`, " 3,", " 2,", "0, 0.4, 0.8", "0, 0.8").Replace(read(t, dir, "main.go")),
	} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	execute(t, dir, "go", "mod", "edit", "-require", wend+"@v0.0.0", "-replace", wend+"="+root)
	expect(t, execute(t, dir, "go", "run", "."), `^8 runs`, `^slant +0.8 +2/2 +0\.[89]\d+ ± `)
	expect(t, read(t, dir, "out", "tables.tex"), `^slant & 0.8 & \$\\mathbf\{-0\.`)
	expect(t, read(t, dir, "out", "figures", "own_coverage.svg"), `>lane_angle<`, `>slant<`)
	expect(t, read(t, dir, "out", "figures", "own_coverage_over_time.pdf"), `^%PDF`)
	repeat := regexp.MustCompile(`WEND_RUN=.*`).FindString(read(t, dir, "out", "runs.csv"))
	expect(t, execute(t, dir, "sh", "-c", repeat), `^done; the files are in out/run-`)
}
