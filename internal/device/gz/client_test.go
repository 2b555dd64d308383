package gz

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
)

func join(t *testing.T) (*Client, <-chan error) {
	t.Setenv("GZ_PARTITION", "")
	partition, err := PartitionFromEnvironment()
	if err != nil {
		t.Fatal(err)
	}
	reports := make(chan error, 100)
	c, err := Join(t.Context(), partition, func(err error) { reports <- err })
	if err != nil {
		t.Fatal(err)
	}
	return c, reports
}

func TestABrokenConnectionIsReportedAndMadeAgain(t *testing.T) {
	c, reports := join(t)
	received := make(chan string, 1000)
	c.Subscribe("/topic", func(m Message) { received <- string(m) })

	at := loopback + "0"
	for _, text := range []string{"before", "after"} {
		publisher := zmq4.NewPub(t.Context(), quiet)
		if err := publisher.Listen(at); err != nil {
			t.Fatal(err)
		}
		at = address(publisher)
		o := advertisement{name: c.qualified("/topic"), address: at}
		c.topics.repeat(c.topics.endpointMessage(advertise, o, "unused"))
		deadline := time.After(time.Minute)
		for got := ""; got != text; {
			_ = publisher.SendMulti(frames(o.name, at, text, "gz.msgs.Empty"))
			select {
			case got = <-received:
			case <-time.After(20 * time.Millisecond):
			case <-deadline:
				t.Fatalf("no message %s the break", text)
			}
		}
		_ = publisher.Close()
	}
	if err := <-reports; !strings.Contains(err.Error(), "connect") {
		t.Error(err)
	}
}

func TestAGreetingOutlivesALostAnswer(t *testing.T) {
	c, _ := join(t)
	server := zmq4.NewRouter(t.Context(), quiet)
	if err := server.Listen(loopback + "0"); err != nil {
		t.Fatal(err)
	}
	c.services.repeat(c.services.endpointMessage(advertise, advertisement{name: c.qualified("/service"), address: address(server)}, "unused"))
	go func() {
		for requests := 0; t.Context().Err() == nil; {
			m, err := server.Recv()
			if err != nil {
				continue
			}
			requests++
			if requests > 1 {
				const requestID = 5 // the frame
				c.answers <- [][]byte{m.Frames[requestID], Message{}.WithInt(2, 1)}
			}
		}
	}()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if err := c.Greet(ctx, "/service", "Empty", nil); err != nil {
		t.Error(err)
	}
}
