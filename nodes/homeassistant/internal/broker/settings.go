package broker

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"github.com/wend-robotics/wend/internal/file/input"
)

// Params say how to reach the broker. Anybody in the ROS 2 graph can read a parameter, so none of them holds a secret.
type Params struct {
	URL          string `param:"mqtt" doc:"the broker: mqtt://USER@HOST:PORT, or mqtts://… for TLS; the user and the port may be left out"`
	PasswordFile string `param:"mqtt_password_file" doc:"a file whose one line is the user's password"`
	CAFile       string `param:"mqtt_ca_file" doc:"a PEM file with the authority that signed the broker's certificate; empty for the system's"`
}

// Settings are checked [Params], with the contents of their files.
type Settings struct {
	address        string // HOST:PORT
	user, password string
	tls            *tls.Config // nil for plain TCP
}

// usesTLS has the schemes that MQTT clients commonly take.
var usesTLS = map[string]bool{"mqtt": false, "tcp": false, "mqtts": true, "ssl": true, "tls": true}

// Load checks the URL and reads the files. No error quotes the URL, in case it holds a password.
func (p Params) Load() (s Settings, err error) {
	s, err = parseURL(p.URL)
	switch {
	case err != nil:
		return s, err
	case p.PasswordFile != "" && s.user == "":
		return s, errors.New("mqtt: a password needs a user; write mqtt://USER@HOST")
	case p.CAFile != "" && s.tls == nil:
		return s, errors.New("mqtt: a CA file is for TLS; begin the URL with mqtts://")
	}
	if p.PasswordFile != "" {
		s.password, err = readPassword(input.ExpandHome(p.PasswordFile))
	}
	if p.CAFile != "" && err == nil {
		s.tls.RootCAs, err = readAuthorities(input.ExpandHome(p.CAFile))
	}
	return s, err
}

func parseURL(text string) (s Settings, err error) {
	malformed := errors.New("mqtt: write the broker as mqtt://USER@HOST:PORT, or with mqtts:// for TLS; the user and the port are optional")
	u, err := url.Parse(strings.TrimSpace(text))
	if err != nil {
		return s, malformed
	}
	if _, given := u.User.Password(); given {
		return s, errors.New("mqtt: others could read a password in the URL; put it in a file, and give that as --mqtt-password-file")
	}
	secure, known := usesTLS[u.Scheme]
	port := cmp.Or(u.Port(), "1883")
	if secure {
		port = cmp.Or(u.Port(), "8883")
		s.tls = &tls.Config{ServerName: u.Hostname()}
	}
	number, err := strconv.ParseUint(port, 10, 16)
	rest := strings.TrimPrefix(u.Path, "/") + u.RawQuery + u.Fragment
	if !known || u.Hostname() == "" || err != nil || number == 0 || rest != "" {
		return s, malformed
	}
	s.address = net.JoinHostPort(u.Hostname(), port)
	s.user = u.User.Username()
	return s, nil
}

func (s Settings) url() *url.URL {
	if s.tls != nil {
		return &url.URL{Scheme: "mqtts", Host: s.address}
	}
	return &url.URL{Scheme: "mqtt", Host: s.address}
}

func readPassword(path string) (string, error) {
	const maxLength = 1<<16 - 1 // MQTT's own limit
	lines, err := input.Lines(path, 1)
	if err != nil {
		return "", err
	}
	var found []string
	for _, line := range lines {
		found = append(found, line)
	}
	if len(found) != 1 || len(found[0]) > maxLength || strings.ContainsFunc(found[0], unicode.IsControl) {
		return "", fmt.Errorf("%s: a password file has the password as its only line, in UTF-8", path)
	}
	return found[0], nil
}

func readAuthorities(path string) (*x509.CertPool, error) {
	lines, err := input.Lines(path, 4)
	if err != nil {
		return nil, err
	}
	var pem []byte
	for _, line := range lines {
		pem = append(pem, line+"\n"...)
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s: there is no certificate in it; give a PEM file, which has the line BEGIN CERTIFICATE", path)
	}
	return pool, nil
}
