package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wend-robotics/wend/ros"
	"github.com/wend-robotics/wend/stack"
)

// mqttFlags say how to reach Home Assistant.
type mqttFlags struct{ url, passwordFile, caFile, id string }

const onlyCleaners = "Home Assistant shows a robot that cleans, and in a building the robot delivers; leave it out"

var errNoBroker = errors.New("--mqtt: is missing; give the broker that Home Assistant uses, such as mqtt://USER@HOST")

func (f *mqttFlags) add(c *cobra.Command) {
	c.Flags().StringVar(&f.url, "mqtt", "",
		"show the robot and its map in Home Assistant, through the broker at this `URL`: mqtt://USER@HOST:PORT, or mqtts://… for TLS")
	c.Flags().StringVar(&f.passwordFile, "mqtt-password-file", "", "a `file` with the password of the broker's user")
	c.Flags().StringVar(&f.caFile, "mqtt-ca-file", "", "a PEM `file` with the authority that signed the broker's certificate")
	c.Flags().StringVar(&f.id, "mqtt-id", "", "the robot's `name` on the broker; by default it follows from the computer and the namespace")
}

func (f *mqttFlags) apply(parameters *ros.Overrides) {
	values := map[string]string{"mqtt": f.url, "mqtt_password_file": f.passwordFile, "mqtt_ca_file": f.caFile, "mqtt_id": f.id}
	for name, value := range values {
		if value != "" {
			parameters.Set("/**/"+stack.HomeAssistant, name, value)
		}
	}
}

// namesBroker reports whether the flags or a parameter file give a broker. A dry run reports any bad argument.
func namesBroker(opts ros.NodeOptions) bool {
	var given struct {
		URL string `param:"mqtt"`
	}
	graph := ros.NewLockstep(0)
	defer graph.Close()
	opts.Console = nil
	_, _ = graph.Start(stack.HomeAssistant, opts, func(n *ros.Node) error { return n.Declare(&given) })
	return given.URL != ""
}

// listHomeAssistant adds that node to the graph if there is a broker.
func (f *liveFlags) listHomeAssistant() error {
	wanted := f.mqtt.url != "" || namesBroker(f.Options)
	switch {
	case !wanted && f.mqtt != mqttFlags{}:
		return errNoBroker
	case wanted && f.lists(stack.Delivery) && !slices.Contains(f.Without, stack.HomeAssistant):
		return errors.New("--mqtt: " + onlyCleaners)
	case wanted:
		f.Nodes = append(f.Nodes, stack.HomeAssistant)
	}
	return nil
}
