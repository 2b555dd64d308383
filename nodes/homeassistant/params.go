package homeassistant

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/wend-robotics/wend/convert"
	"github.com/wend-robotics/wend/nodes/homeassistant/internal/broker"
	"github.com/wend-robotics/wend/ros"
)

type params struct {
	convert.Frames
	broker.Params
	ID            string  `param:"mqtt_id" doc:"the robot's name in MQTT topics; if empty, it follows from the computer and the namespace"`
	Prefix        string  `param:"discovery_prefix" doc:"the discovery prefix of Home Assistant's MQTT integration"`
	PicturePeriod float64 `param:"picture_period" range:"0 3600" doc:"s of wall time from one picture of the map to the next, at least; 0 sends none"`
}

var (
	validID     = regexp.MustCompile(`^[\w-]{0,64}$`) // Home Assistant takes no other characters in a discovery topic.
	validPrefix = regexp.MustCompile(`^[\w.-]+(/[\w.-]+)*$`)
)

// Check is called by [ros.Node.Declare].
func (p *params) Check() error {
	switch {
	case !validID.MatchString(p.ID):
		return errors.New("mqtt_id: use up to 64 of the letters A to Z, digits, _ and -")
	case !validPrefix.MatchString(p.Prefix):
		return errors.New("discovery_prefix: give a topic without wildcards, such as homeassistant")
	}
	return nil
}

// identity names one robot among those on a broker.
type identity struct {
	id     string
	name   string // for people
	prefix string // of discovery topics
}

// identity does not go by the host's name unless it must, since every new Raspberry Pi has the same.
func (p *params) identity(n *ros.Node) identity {
	namespace := strings.Trim(path.Dir(n.FullName()), "/")
	machine, _ := os.ReadFile("/etc/machine-id") // A container may have none.
	host, _ := os.Hostname()
	return identity{
		id:     cmp.Or(p.ID, digest("wend "+cmp.Or(strings.TrimSpace(string(machine)), host)+" "+namespace)),
		name:   strings.TrimSpace("Wend " + cmp.Or(p.ID, namespace)),
		prefix: p.Prefix,
	}
}

// digest returns a short word that stands for any text in a topic.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:6])
}

// uniqueName is the robot's name in the topics and ids that it shares with other makers' devices.
func (i identity) uniqueName() string { return "wend_" + i.id }

func (i identity) topic(name string) string { return "wend/" + i.id + "/" + name }

func (i identity) discoveryTopic(e entity) string {
	return i.prefix + "/" + e.component + "/" + i.uniqueName() + "/" + e.object + "/config"
}

// birthTopic is where Home Assistant says that it has started.
func (i identity) birthTopic() string { return i.prefix + "/status" }
