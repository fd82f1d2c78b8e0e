package transfer_test

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

// script makes the POST start no sync, but play steps, one every 200 ms. The
// page shows a running sync until the last one.
func (c *counter) script(steps ...func(*model)) {
	c.bend(postSync, 1, func(t *trip) {
		t.swallowed = true
		c.running = &modelSync{}
		c.after(100*time.Millisecond, func() {
			for i, step := range steps {
				c.sleep(time.Duration(min(i, 1)) * 200 * time.Millisecond)
				step(c.model)
			}
			c.running = nil
		})
	})
}

func logs(level, source, message string) func(*model) {
	return func(m *model) { m.write(level, source, message) }
}

func together(steps ...func(*model)) func(*model) {
	return func(m *model) {
		for _, step := range steps {
			step(m)
		}
	}
}

func TestTheVerdictOnALog(t *testing.T) {
	type steps = []func(*model)
	var (
		start   = logs("INFO", executor, startText)
		finish  = logs("INFO", executor, finishText)
		failure = logs("ERROR", "ConsoleMonitor", "Es sind Fehler aufgetreten")
		second  = together(logs("WARN", executor, secondStartText), logs("ERROR", "StatusBarServerMessageConsumer", "Synchronisierung läuft bereits"))
		same    = together(slices.Repeat(steps{logs("INFO", "HBCICallbackServer", "Warte auf Antwortdaten")}, 12)...)
		flood   = func(rows int) func(*model) { return func(m *model) { m.chat(rows) } }
		silence = func(m *model) { m.sleep(time.Minute) }
		restart = func(m *model) { m.crash(time.Second) }
	)
	for _, test := range []struct {
		name        string
		old, fresh  steps
		want, cause string
	}{
		{"a start and a finish", nil, steps{start, finish}, "completed true", ""},
		{"the finish is not the last row", nil, steps{together(start, finish, flood(4))}, "completed true", ""},
		{"a warning is no error", nil, steps{start, logs("WARN", "Worker", "slow"), finish}, "completed true", ""},
		{"an old success", steps{start, finish}, nil, "unknown null", "had not ended"},
		{"an old success in the same second as a new start", steps{start, finish}, steps{start}, "unknown true", "had not ended"},
		{"an old success in the same second as an equal one", steps{start, finish}, steps{together(start, finish)}, "completed true", ""},
		{"an old error", steps{start, failure}, steps{start, finish}, "completed true", ""},
		{"equal rows in the same second", steps{same}, steps{same, start, same, same, finish}, "completed true", ""},
		{"many rows, none lost", nil, steps{start, flood(190), flood(190), flood(190), finish}, "completed true", ""},
		{"rows lost with the start", nil, steps{together(start, flood(250)), finish}, "unknown null", "rows were lost"},
		{"rows lost with an error among them", nil, steps{start, together(failure, flood(250)), finish}, "unknown true", "rows were lost"},
		{"rows lost after an error", nil, steps{start, failure, flood(250)}, "failed true", "logged an error"},
		{"a restart", nil, steps{start, restart}, "unknown true", "rows were lost"},
		{"two runs that overlap", nil, steps{start, start, finish}, "unknown true", "Another sync"},
		{"our POST turned down, with its error row", nil, steps{start, second, finish}, "unknown true", "Another sync"},
		{"a finish with no start", nil, steps{finish}, "unknown null", "not its start"},
		{"a finish with no start, then a whole run", nil, steps{finish, start, finish}, "unknown true", "not its start"},
		{"an error", nil, steps{start, failure}, "failed true", "logged an error"},
		{"an error with no start", nil, steps{failure}, "failed null", "logged an error"},
		{"an error before a finish", nil, steps{start, failure, finish}, "failed true", "logged an error"},
		{"a fatal row", nil, steps{start, logs("FATAL", "Main", "out of memory")}, "failed true", "logged an error"},
		{"the error consumer's row", nil, steps{start, logs("INFO", "SynchronizeErrorMessageConsumer", "stop sync on error: true")}, "failed true", "logged an error"},
		{"a cancellation", nil, steps{start, logs("INFO", "StatusBarServerMessageConsumer", "Synchronisierung abgebrochen")}, "failed true", "logged an error"},
		{"a timeout", nil, steps{start, silence, finish}, "unknown true", "had not ended"},
		{"Hibiscus goes away", nil, steps{start, func(m *model) { m.down = true }}, "unknown true", "could not be read"},
		{"a finish from another source", nil, steps{start, logs("INFO", "ConsoleMonitor", finishText)}, "unknown true", "had not ended"},
		{"a purpose that reads like a cancellation", nil, steps{
			start,
			logs("INFO", "ConsoleMonitor", `Führe Geschäftsvorfall aus: "Girokonto: (Synchronisierung abgebrochen) 12,50 EUR an Anna überweisen"`),
			logs("INFO", "AbstractBaseUeberweisungImpl", "[aueberweisung:1] (Synchronisierung abgebrochen) - executed: true"),
			finish,
		}, "completed true", ""},
	} {
		atCounter(t, test.name, func(c *counter) {
			together(test.old...)(c.model)
			c.script(test.fresh...)
			result := c.expect("stored", invoice())
			equal(c.t, "verdict", verdict(result.Report), test.want)
			says(c.t, result.SyncDetail, slices.DeleteFunc([]string{test.cause}, func(s string) bool { return s == "" })...)
			equal(c.t, "stores and POSTs", [2]int{len(c.last.sent[storeOrder]), len(c.last.sent[postSync])}, [2]int{1, 1})
		})
	}
}

func TestTheWatchOutlastsTheVerdict(t *testing.T) {
	atCounter(t, "so that the order's state is final", func(c *counter) {
		c.plan = func() syncPlan { return syncPlan{takes: 20 * time.Second} }
		c.after(time.Second, func() { c.write("ERROR", "UmsatzServiceImpl", "error while parsing parameter") })
		result := c.expect("stored", invoice())
		equal(c.t, "result", verdict(result.Report)+" "+string(result.OrderStatus), "failed true sent")
	})
}

func TestPolling(t *testing.T) {
	for _, timeout := range []time.Duration{30 * time.Second, 5 * time.Second} {
		atCounter(t, fmt.Sprint("a quiet ", timeout), func(c *counter) {
			c.route = func(endpoint) trip { return trip{out: time.Microsecond, back: time.Microsecond} }
			c.plan = func() syncPlan { return syncPlan{takes: time.Hour} }
			c.caller.SyncTimeout = timeout
			c.expect("stored", invoice())
			equal(c.t, "time", c.last.ended.Sub(c.last.began).Round(time.Millisecond), timeout)
			if pages := len(c.last.sent[readPage]); pages > 100 {
				c.t.Errorf("%d page requests, want at most 100", pages)
			}
		})
	}
	for takes := 900 * time.Millisecond; takes <= 1100*time.Millisecond; takes += 20 * time.Millisecond {
		atCounter(t, fmt.Sprint("the end of a silent sync of ", takes), func(c *counter) {
			c.route = func(endpoint) trip { return trip{out: 4 * time.Millisecond, back: 3 * time.Millisecond} }
			c.plan = func() syncPlan { return syncPlan{takes: takes} }
			equal(c.t, "verdict", verdict(c.pay(invoice()).Report), "completed true")
			if late := c.last.ended.Sub(c.syncs[0].finished); late > 100*time.Millisecond {
				c.t.Errorf("answered %v after the end, want at most 100 ms", late)
			}
		})
	}
	for _, work := range []time.Duration{7 * time.Millisecond, 80 * time.Millisecond, 2 * time.Second} {
		atCounter(t, fmt.Sprint("Hibiscus rests as long as its pages of ", work, " take"), func(c *counter) {
			c.route = func(endpoint) trip { return trip{out: work - time.Millisecond, back: time.Millisecond} }
			c.script(slices.Repeat([]func(*model){func(m *model) { m.chat(2) }}, 150)...)
			c.synchronize()
			asked := slices.Concat(c.last.sent[postSync], c.last.sent[readPage][2:])
			equal(c.t, "it polled", len(asked) > 5, true)
			for i := range asked[1:] {
				if rest := asked[i+1].Sub(asked[i]) - work; rest < work {
					c.t.Fatalf("only %v of rest after request %d", rest, i)
				}
			}
		})
	}
}

func TestProgress(t *testing.T) {
	atCounter(t, "comes every two seconds", func(c *counter) {
		var told []string
		c.caller.Progress = func(message string) { told = append(told, message) }
		c.caller.SyncTimeout = 6 * time.Second
		c.script(logs("INFO", executor, startText), func(m *model) { m.sleep(3 * time.Second) },
			logs("INFO", "HBCICallbackServer", "Waiting 120000ms for PushTAN decoupled confirmation from other device"))
		c.pay(invoice())
		equal(c.t, "messages", fmt.Sprintf("%q", told),
			`["Waiting for Hibiscus to start the sync." "Hibiscus is synchronizing with the bank." "Hibiscus is waiting for approval in the bank's app."]`)
	})
}
