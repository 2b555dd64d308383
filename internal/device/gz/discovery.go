package gz

import (
	"context"
	"encoding/binary"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"sync"
	"time"
)

const (
	wireVersion = 10
	// Gazebo forgets a process that is silent for three seconds.
	heartbeat = 500 * time.Millisecond
	loopback  = "tcp://127.0.0.1:"
)

// These are the kinds of discovery message.
const (
	advertise = 1
	subscribe = 2
	alive     = 4
	connected = 6
)

// advertisement announces a topic or a service of one process.
type advertisement struct{ name, address, process, detail string }

// discovery sends and receives advertisements, by multicast on the loopback interface.
type discovery struct {
	process string
	out     *net.UDPConn

	mutex    sync.Mutex
	repeated [][]byte
	wanted   map[string]func(advertisement)
}

func discover(ctx context.Context, at netip.AddrPort, process string, report func(error)) (*discovery, error) {
	group := net.UDPAddrFromAddrPort(at)
	lo, err := net.InterfaceByName("lo")
	if err != nil {
		return nil, err
	}
	in, err := net.ListenMulticastUDP("udp4", lo, group)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = in.Close() })
	d := &discovery{process: process, wanted: map[string]func(advertisement){}}
	d.out, err = net.DialUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)}, group)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = d.out.Close() })
	d.repeat(d.header(alive))
	go func() { report(fmt.Errorf("discovery has stopped: %w", d.listen(in))) }()
	go d.sendHeartbeats(ctx)
	return d, nil
}

func (d *discovery) header(kind int) Message {
	return Message{}.WithInt(2, wireVersion).WithText(3, d.process).WithInt(4, kind)
}

// endpointMessage returns a message about one of this process's topics. Peer is the publishing process, if that is another.
func (d *discovery) endpointMessage(kind int, o advertisement, peer string) Message {
	const anyScope = 2
	detail := Message{}.WithText(1, peer).WithText(2, o.detail)
	publisher := Message{}.WithText(1, o.name).WithText(2, o.address).WithText(3, d.process).WithText(4, d.process).
		WithInt(5, anyScope).With(6, detail)
	return d.header(kind).With(7, publisher)
}

func (d *discovery) send(m Message) {
	// An error can be ignored, since discovery repeats everything.
	_, _ = d.out.Write(append(binary.NativeEndian.AppendUint16(nil, uint16(len(m))), m...))
}

// repeat sends m now, and again with each heartbeat.
func (d *discovery) repeat(m Message) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.repeated = append(d.repeated, m)
	d.send(m)
}

// watch calls found with every advertisement of a name. Gazebo repeats them each second.
func (d *discovery) watch(name string, found func(advertisement)) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.wanted[name] = found
	d.send(d.header(subscribe).With(6, Message{}.WithText(1, name)))
}

func (d *discovery) sendHeartbeats(ctx context.Context) {
	for tick := time.Tick(heartbeat); ctx.Err() == nil; <-tick {
		d.mutex.Lock()
		for _, m := range d.repeated {
			d.send(m)
		}
		d.mutex.Unlock()
	}
}

// listen passes on the advertisements that are watched, until it cannot read.
func (d *discovery) listen(in *net.UDPConn) error {
	packet := make([]byte, 1<<16)
	for {
		length, from, err := in.ReadFromUDP(packet)
		if err != nil {
			return err
		}
		m := Message(packet[min(2, length):length])
		p := m.Get(7)
		o := advertisement{p.Text(1), p.Text(2), p.Text(3), p.Text(6, 2)}
		d.mutex.Lock()
		found := d.wanted[o.name]
		d.mutex.Unlock()
		if found != nil && m.Int(4) == advertise && from.IP.IsLoopback() && strings.HasPrefix(o.address, loopback) {
			found(o)
		}
	}
}
