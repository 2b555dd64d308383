//go:build dds || rclgo

package live

import "regexp"

// expect waits until the process has printed a match of each pattern.
func (p *process) expect(patterns ...string) *process {
	p.t.Helper()
	for _, pattern := range patterns {
		operator{TB: p.t}.await(pattern, func() bool { return regexp.MustCompile("(?m)" + pattern).MatchString(p.output()) })
	}
	return p
}

// succeeds is expect for a command that ends by itself.
func (p *process) succeeds(patterns ...string) {
	p.t.Helper()
	status := p.wait(2 * timeout)
	if status != 0 {
		p.t.Fatalf("%s: exit status %d", p.Args, status)
	}
	p.expect(patterns...)
}
