package simulator

import (
	"maps"
	"slices"
)

// Stats count what clients did. A request with the right password counts when
// it arrives, even if a fault then keeps it from being handled.
type Stats struct {
	Calls           map[string]int `json:"calls"`             // by XML-RPC endpoint, such as "konto.find"
	Stores          int            `json:"stores"`            // calls of create, refused ones too
	SyncPosts       int            `json:"sync_posts"`        // POSTs of action=execute, refused ones too
	Syncs           int            `json:"syncs"`             // runs that began, whoever started them
	PageGets        int            `json:"page_gets"`         // other requests for the page
	AccountPageGets int            `json:"account_page_gets"` // requests for an account's page
	RESTGets        int            `json:"rest_gets"`         // requests under /webadmin/rest/
	Overlaps        int            `json:"overlaps"`          // XML-RPC calls that began during another
	Connections     int            `json:"connections"`       // connections opened
	Sessions        int            `json:"sessions"`          // web sessions made
	Rows            int            `json:"rows"`              // rows served in XML-RPC lists
	SQLErrors       int            `json:"sql_errors"`        // each would cost the owner a backup
	Unauthorized    int            `json:"unauthorized"`      // answers with 401
}

// Call is an XML-RPC call as it arrived.
type Call struct {
	// Method is the endpoint, such as "umsatz.list".
	Method string
	// Args hold string, int, float64, bool, time.Time, []any, map[string]any or nil.
	Args []any
}

// keptCalls bounds the memory of a long demo or benchmark.
const keptCalls = 10_000

// Stats returns the counters.
func (s *Simulator) Stats() Stats {
	defer s.lock()()
	stats := s.stats
	stats.Calls = maps.Clone(stats.Calls)
	return stats
}

// Calls returns those of the last 10,000 XML-RPC calls that went to an endpoint,
// or to AnyEndpoint, oldest first.
func (s *Simulator) Calls(endpoint string) []Call {
	endpoint = knownEndpoint(endpoint)
	defer s.lock()()
	return slices.DeleteFunc(slices.Clone(s.calls), func(c Call) bool {
		return endpoint != AnyEndpoint && c.Method != endpoint
	})
}

// ResetStats zeroes the counters and forgets the calls.
func (s *Simulator) ResetStats() {
	defer s.lock()()
	s.stats, s.calls = Stats{Calls: map[string]int{}}, nil
}

func (s *Simulator) recordCall(call Call) {
	defer s.lock()()
	s.stats.Calls[call.Method]++
	if call.Method == CreateOrder {
		s.stats.Stores++
	}
	s.calls = append(s.calls, call)
	s.calls = s.calls[max(0, len(s.calls)-keptCalls):]
}
