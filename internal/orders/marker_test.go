package orders

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// Orders in Hibiscus carry markers for good. Never change the examples in this file.

var (
	markerShape = regexp.MustCompile(`^MCP2[A-Z0-9]{31}$`)
	exampleDay  = mustDate("2027-01-15")
)

const household, gateway = Tag(0xbbcd628c), Tag(0x4ea5ee68)

func TestAClientKeepsItsTag(t *testing.T) {
	for client, want := range map[string]Tag{"household": household, "gateway": gateway, "passthrough": 0xf534b141} {
		if got := TagOf(client); got != want {
			t.Errorf("%s has the tag %x, want %x", client, got, want)
		}
	}
}

func TestTheFirstFormatIsRead(t *testing.T) {
	due := exampleDay + 500
	for _, test := range []struct {
		text, made, random string
		client             Tag
	}{
		{"MCP1-270115-bbcd628c-7QK2M4XWJ5RBTA", "2027-01-15", "I8XYD5", household},
		{"MCP1-280229-4ea5ee68-A", "2028-02-29", "FT47Y0", gateway},
		{"MCP1-270115-somebody-A", "2027-01-15", "V6IUEO", 0},
	} {
		made := mustDate(test.made)
		want := Marker{Made: made, Client: test.client, Random: test.random, Due: due, Step: made, State: Open, Attempt: 1}
		if got, ok := ParseMarker(test.text, due); !ok || got != want {
			t.Errorf("%s is read as %s (%t), want %s", test.text, got, ok, want)
		}
	}
}

var secondFormatExamples = map[string]Marker{
	"MCP27MC1G3WKGC7QK2M4000007MC7MCO010": {
		Made: exampleDay, Client: household, Random: "7QK2M4", Due: exampleDay, Step: exampleDay, State: Open, Attempt: 1,
	},
	"MCP27MC1G3WKGC7QK2M4000007MQ7MCW000": {
		Made: exampleDay, Client: household, Random: "7QK2M4", Due: exampleDay + 14, Step: exampleDay, State: Waiting,
	},
	"MCP27MC1G3WKGC7QK2M40002T7MC7MDH111": {
		Made: exampleDay, Client: household, Random: "7QK2M4", FirstID: 101, Due: exampleDay, Step: exampleDay + 1,
		State: Held, Cause: synclog.LineDropped, Attempt: 1, InDoubt: true,
	},
	"MCP27MC0LTLENC7QK2M40002T7MC7MCAE28": {
		Made: exampleDay, Client: gateway, Random: "7QK2M4", FirstID: 101, Due: exampleDay, Step: exampleDay,
		State: Asked, Cause: synclog.BankRefused, Attempt: 2, Doubted: true,
	},
	"MCP27MC0LTLENC7QK2M40002T7MC7MCR03I": {
		Made: exampleDay, Client: gateway, Random: "7QK2M4", FirstID: 101, Due: exampleDay, Step: exampleDay,
		State: Releasing, Attempt: 3, Approved: true, Doubted: true, Doubts: 1,
	},
	"MCP27MC2KUPGMG7QK2M4000007MC7MCO014": {
		Made: exampleDay, Client: gateway, Random: "7QK2M4", Due: exampleDay, Step: exampleDay, State: Open, Attempt: 1, Repeat: true, Passed: 1,
	},
	"MCP2000VKHSVLRZZZZZZZZZZZS6KS6KCKZV": {
		Made: firstDate, Client: 1<<32 - 1, Random: "ZZZZZZ", FirstID: 60_466_175, Due: LastDate, Step: LastDate, State: Closed, Cause: Late,
		Attempt: 35, InDoubt: true, Approved: true, Repeat: true, Passed: 15, Doubted: true, Doubts: 2,
	},
}

func TestTheSecondFormatIsWrittenAndRead(t *testing.T) {
	for text, m := range secondFormatExamples {
		if got, ok := ParseMarker(text, HeldDate); m.String() != text || !ok || got != m {
			t.Errorf("%s is written as %s, and read as %s (%t)", text, m, got, ok)
		}
	}
}

func TestEachCauseKeepsItsDigit(t *testing.T) {
	const stored = "1=line_dropped 2=not_recorded 3=unclear_answer 4=app_approval 5=payee_check 6=unconfirmed 7=payee_mismatch " +
		"8=wrong_pin 9=tan A=no_instant B=not_offered C=over_limit D=instant_rejected E=bank_refused F=bank_unreachable G=blocked " +
		"H=left_out I=paid_elsewhere J=not_stored K=late"
	for pair := range strings.FieldsSeq(stored) {
		digit, cause, _ := strings.Cut(pair, "=")
		if text := (Marker{Random: "7QK2M4", State: Held, Cause: synclog.Cause(cause)}).String(); text[32:33] != digit {
			t.Errorf("%s is written as %s, want %s", cause, text[32:33], digit)
		}
	}
}

func TestOtherTextsAreNoMarkers(t *testing.T) {
	const good = "MCP27MC1G3WKGC7QK2M40002T7MC7MDH111"
	with := func(place int, part string) string { return good[:place] + part + good[place+len(part):] }
	for _, text := range []string{
		"", "NOTPROVIDED", "MCP1-270229-bbcd628c-7QK2M4XWJ5RBTA", "MCP2-270115-bbcd628c-7QK2M4XWJ5RBTA", "MCP1-270115-bbcd628c-",
		"xMCP1-270115-bbcd628c-7QK2M4XWJ5RBT", good[:34], good + "0", good + "\n", strings.ToLower(good),
		with(3, "3"), with(4, "ZZZ"), with(7, "Z"), with(14, "q"), with(14, "_"), with(31, "X"), with(32, "Z"), with(34, "Z"),
	} {
		if m, ok := ParseMarker(text, exampleDay); ok {
			t.Errorf("%q is read as %s", text, m)
		}
	}
}

func TestAMarkerOutlivesItsRoundTrip(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 1))
	coin := func() bool { return dice.IntN(2) == 0 }
	date := func() hibiscus.Date { return firstDate + hibiscus.Date(dice.IntN(int(LastDate-firstDate)+1)) }
	seen := map[string]bool{}
	for range 1000 {
		m := NewMarker(Tag(dice.Uint32()), []State{Open, Waiting, Held, Asked, Releasing, Closed}[dice.IntN(6)], date(), date())
		m.FirstID, m.Step, m.Cause = hibiscus.ID(dice.IntN(60_466_176)), date(), causes[dice.IntN(len(causes))]
		m.Attempt, m.Passed, m.InDoubt, m.Approved, m.Repeat = dice.IntN(MaxAttempts+1), dice.IntN(maxPassed+1), coin(), coin(), coin()
		if m.Doubted = coin(); m.Doubted {
			m.Doubts = dice.IntN(maxDoubts + 1)
		}
		if got, ok := ParseMarker(m.String(), 0); !ok || got != m || !markerShape.MatchString(m.String()) {
			t.Fatalf("%#v is written as %s, and read as %#v (%t)", m, m, got, ok)
		}
		seen[m.Random] = true
	}
	if len(seen) < 990 {
		t.Errorf("1000 markers have only %d random parts", len(seen))
	}
}

// Whatever is read as a marker can be held: its copy gets a valid marker, of the same order.
func FuzzParseMarker(f *testing.F) {
	f.Add("MCP1-270115-bbcd628c-7QK2M4XWJ5RBTA")
	for text := range secondFormatExamples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, ok := ParseMarker(text, exampleDay)
		if !ok {
			return
		}
		if again, ok := ParseMarker(m.String(), HeldDate); !ok || again != m || !markerShape.MatchString(m.String()) {
			t.Errorf("%q is read as %#v, written as %s, and read again as %#v (%t)", text, m, m, again, ok)
		}
	})
}
