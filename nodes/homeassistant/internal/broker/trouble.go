package broker

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

// TroublePrefix begins the name of each trouble that keeps the link down.
const TroublePrefix = "mqtt_"

// Trouble is what is wrong with the link. The zero value means that nothing is.
type Trouble struct {
	Name    string // Name is the same for all troubles of one kind.
	Message string // Message tells the owner what to do.
}

var (
	errNoAnswer     = errors.New("it does not answer")
	errSubscription = errors.New("the subscription is refused")
)

// explain says why a connection could not be made.
func (s Settings) explain(err error) Trouble {
	certificate, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	network, _ := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(err, packets.ErrorRefusedNotAuthorised), errors.Is(err, packets.ErrorRefusedBadUsernameOrPassword):
		if s.password == "" {
			return s.trouble("login", "wants a user and a password; write the user in the URL, and give --mqtt-password-file")
		}
		return s.trouble("login", fmt.Sprintf("refuses the user %q with this password; correct them and start again", s.user))
	case errors.Is(err, errSubscription):
		return s.trouble("access", "does not let this user subscribe to the robot's topics; allow them in its access list")
	case untrusted:
		cause := strings.TrimPrefix(certificate.Err.Error(), "x509: ")
		return s.trouble("certificate", "is not trusted: "+cause+"; use the name in its certificate, and give its authority as --mqtt-ca-file")
	case network != nil && network.Op == "dial":
		return s.trouble("unreachable", fmt.Sprintf("cannot be reached: %v; the robot works without it, and keeps trying", network.Err))
	}
	return s.trouble("handshake", fmt.Sprintf("takes no connection: %v; check the port, and whether it needs mqtt:// or mqtts://", err))
}

func (s Settings) trouble(kind, what string) Trouble {
	return Trouble{TroublePrefix + kind, "the MQTT broker at " + s.address + " " + what}
}
