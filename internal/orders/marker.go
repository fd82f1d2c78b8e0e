package orders

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"regexp"
	"slices"
	"strconv"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// Marker is all that Hibiscus keeps of an order's life. It stands in the row's
// pmtinfid, which the payee does not see. It is a stored format: see docs/orders.md.
type Marker struct {
	// Made, Client and Random never change. Together they find the order's rows and bookings.
	Made   hibiscus.Date
	Client Tag
	Random string
	// FirstID is the id of the order's first row, and zero in that row.
	FirstID hibiscus.ID
	// Due is the true date, and Step the day of the last step.
	Due, Step hibiscus.Date
	State     State
	Cause     synclog.Cause
	// Attempt counts from 1. It is 0 for a bill that was never approved.
	Attempt int
	// Repeat marks a second payment that someone has confirmed.
	InDoubt, Approved, Repeat bool
	// Passed counts the bookings without an order, from the day Made on, that a Repeat was confirmed against.
	Passed int
	// Doubted is true if any earlier attempt may be paid. Doubts counts those of the day Due, up to maxDoubts.
	Doubted bool
	Doubts  int
}

// Tag stands for a client's name. The zero Tag is nobody's.
type Tag uint32

// TagOf gives a client's Tag.
func TagOf(client string) Tag {
	sum := sha256.Sum256([]byte(client))
	return Tag(binary.BigEndian.Uint32(sum[:]))
}

// The limits of the format.
const (
	MaxAttempts = 35
	maxDoubts   = 2
	maxPassed   = 15
)

// The first and last true date that a marker can hold, and the date of a row that no sync sends.
var (
	firstDate = mustDate("2000-01-01")
	LastDate  = mustDate("2099-12-31")
	HeldDate  = mustDate("2199-12-31")
)

// causes gives each its digit, so a new one goes last.
var causes = []synclog.Cause{
	"", synclog.LineDropped, synclog.NotRecorded, synclog.UnclearAnswer, synclog.AppApproval, synclog.PayeeCheck,
	synclog.Unconfirmed, synclog.PayeeMismatch, synclog.WrongPIN, synclog.TAN, synclog.NoInstant, synclog.NotOffered,
	synclog.OverLimit, synclog.InstantRejected, synclog.BankRefused, synclog.BankUnreachable, synclog.Blocked, synclog.LeftOut,
	PaidElsewhere, NotStored, Late,
}

var (
	secondFormat = regexp.MustCompile(`^MCP2(\w{3})(\w{7})([0-9A-Z]{6})(\w{5})(\w{3})(\w{3})([OWHARC])(\w)(\w)(\w)$`)
	firstFormat  = regexp.MustCompile(`^MCP1-(\d\d)(\d\d)(\d\d)-([0-9A-Za-z]{8})-.+$`)
)

// NewMarker begins the life of an order. A due date of zero means today.
func NewMarker(client Tag, state State, due, today hibiscus.Date) Marker {
	m := Marker{Made: today, Client: client, Random: rand.Text()[:6], Due: max(due, today), Step: today, State: state, Attempt: 1}
	if state == Waiting {
		m.Attempt = 0
	}
	return m
}

// String gives the 35 characters.
func (m Marker) String() string {
	flags := 0
	if m.Doubted {
		flags = (1 + min(m.Doubts, maxDoubts)) << 3
	}
	for bit, set := range []bool{m.InDoubt, m.Approved, m.Repeat} {
		if set {
			flags |= 1 << bit
		}
	}
	client := digits(int64(min(m.Passed, maxPassed))<<32|int64(m.Client), 7)
	return "MCP2" + days(m.Made) + client + m.Random + digits(int64(m.FirstID), 5) + days(m.Due) + days(m.Step) + string(m.State) +
		digits(int64(max(0, slices.Index(causes, m.Cause))), 1) + digits(int64(m.Attempt), 1) + digits(int64(flags), 1)
}

func (m Marker) key() string { return days(m.Made) + digits(int64(m.Client), 7) + m.Random }

// ParseMarker reads the marker of a row that is due on a day. Only MCP1 needs that day.
func ParseMarker(text string, due hibiscus.Date) (m Marker, ok bool) {
	if part := firstFormat.FindStringSubmatch(text); part != nil {
		made, err := hibiscus.ParseDate("20" + part[1] + "-" + part[2] + "-" + part[3])
		client, _ := strconv.ParseUint(part[4], 16, 32) // anything else is nobody's
		sum := sha256.Sum256([]byte(text))
		random := digits(int64(binary.BigEndian.Uint32(sum[:])>>1), 6)
		return Marker{Made: made, Client: Tag(client), Random: random, Due: due, Step: made, State: Open, Attempt: 1}, err == nil
	}
	part := secondFormat.FindStringSubmatch(text)
	if part == nil {
		return Marker{}, false
	}
	number := func(i int) int64 {
		value, _ := strconv.ParseInt(part[i], 36, 64) // what is no digit fails the last comparison
		return value
	}
	date := func(i int) hibiscus.Date { return firstDate + hibiscus.Date(number(i)) }
	flags := int(number(10))
	m = Marker{
		Made: date(1), Client: Tag(number(2)), Passed: int(number(2) >> 32), Random: part[3],
		FirstID: hibiscus.ID(number(4)), Due: date(5), Step: date(6),
		State: State(part[7]), Cause: causes[min(int(number(8)), len(causes)-1)], Attempt: int(number(9)),
		InDoubt: flags&1 != 0, Approved: flags&2 != 0, Repeat: flags&4 != 0, Doubted: flags>>3 > 0, Doubts: max(0, flags>>3-1),
	}
	return m, m.String() == text
}

// mayBePaid reports whether any attempt is in doubt.
func (m Marker) mayBePaid() bool { return m.InDoubt || m.Doubted }

// rowDate is the date to store. Zero leaves it to Hibiscus, whose clock may still be in yesterday.
func (m Marker) rowDate() hibiscus.Date {
	switch {
	case m.State != Open:
		return HeldDate
	case m.Due == m.Step:
		return 0
	}
	return m.Due
}

// fits reports whether a row still has the date that we gave it.
func (m Marker) fits(date hibiscus.Date) bool {
	return date == m.rowDate() || m.rowDate() == 0 && m.Due-1 <= date && date <= m.Due+1
}

// digits writes a number in base 36. One that is too large becomes zero.
func digits(value int64, width int) string {
	text := make([]byte, width)
	for i := range slices.Backward(text) {
		text[i], value = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[uint64(value)%36], value/36
	}
	if value != 0 {
		return digits(0, width)
	}
	return string(text)
}

func days(date hibiscus.Date) string {
	return digits(int64(min(max(date, firstDate), LastDate)-firstDate), 3)
}

func mustDate(text string) hibiscus.Date {
	date, err := hibiscus.ParseDate(text)
	if err != nil {
		panic(err)
	}
	return date
}
