package rmw_dds_common

import "github.com/wend-robotics/wend/msgs/cdr"

// passLongGid passes Humble's 24 bytes, of which a DDS GUID fills the first 16.
func passLongGid(s *cdr.Stream, guid *[16]uint8) {
	cdr.Array(s, guid[:])
	cdr.Pad(s, 24-len(guid))
}
