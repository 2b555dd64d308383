//go:build mqtt

package homeassistant_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// mosquitto is Debian's broker, on two free ports of loopback. Home Assistant's takes anybody, and the robot's has the test's settings.
type mosquitto struct {
	t                *testing.T
	dir              string
	open, robotsDoor string // HOST:PORT
	process          *exec.Cmd
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newMosquitto does not start the broker yet. In the settings, @ stands for the broker's folder.
func newMosquitto(t *testing.T, settings ...string) *mosquitto {
	t.Helper()
	m := &mosquitto{t: t, dir: t.TempDir()}
	config := "user " + must(user.Current()).Username + "\nper_listener_settings true\n"
	for _, address := range []*string{&m.open, &m.robotsDoor} {
		free := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
		defer free.Close() //nolint:errcheck // Nothing was sent on it.
		*address = free.Addr().String()
		config += fmt.Sprintf("listener %d 127.0.0.1\nallow_anonymous true\n", free.Addr().(*net.TCPAddr).Port)
	}
	m.write("mosquitto.conf", config+strings.ReplaceAll(strings.Join(settings, "\n"), "@", m.dir)+"\n")
	t.Cleanup(m.kill)
	return m
}

func (m *mosquitto) write(name, content string) (path string) {
	path = filepath.Join(m.dir, name)
	check(m.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (m *mosquitto) url() string { return "mqtt://" + m.robotsDoor }

func (m *mosquitto) start() *mosquitto {
	m.t.Helper()
	m.process = exec.Command("/usr/sbin/mosquitto", "-c", filepath.Join(m.dir, "mosquitto.conf"))
	if err := m.process.Start(); err != nil {
		m.t.Fatalf("%v; run make mosquitto", err)
	}
	listens := func(address string) bool {
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil
	}
	for began := time.Now(); time.Since(began) < patience; time.Sleep(10 * time.Millisecond) {
		if listens(m.open) && listens(m.robotsDoor) {
			return m
		}
	}
	m.t.Fatal("mosquitto does not listen")
	return nil
}

func (m *mosquitto) signal(s syscall.Signal) { check(m.t, m.process.Process.Signal(s)) }

// kill loses all retained messages.
func (m *mosquitto) kill() {
	if m.process != nil && m.process.Process != nil {
		_ = m.process.Process.Kill()
		_ = m.process.Wait() // It reports the signal.
	}
	m.process = nil
}

// certify writes cert.pem and key.pem for 127.0.0.1. The certificate is its own authority.
func (m *mosquitto) certify() (certificate string) {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{
		NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}
	template.Subject.CommonName = "test broker"
	signed := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	certificate = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}))
	m.write("cert.pem", certificate)
	m.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))})))
	return certificate
}

// relay passes one connection on to the broker for each call of admit. The result of that ends the connection without
// a word, as a flat battery does.
func (m *mosquitto) relay() (url string, admit func() (cut func())) {
	listener := must(new(net.ListenConfig).Listen(m.t.Context(), "tcp", "127.0.0.1:0"))
	m.t.Cleanup(func() { _ = listener.Close() })
	return "mqtt://" + listener.Addr().String(), func() func() {
		far := must(net.Dial("tcp", m.robotsDoor))
		go func() {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			go func() { _, _ = io.Copy(far, near) }()
			_, _ = io.Copy(near, far)
			_ = near.Close()
		}()
		return func() { _ = far.Close() }
	}
}
