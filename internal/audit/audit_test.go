package audit

import (
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"go.uber.org/zap/zaptest/observer"
)

func TestStrangersHaveABudgetAndWhatIsOverItIsCounted(t *testing.T) {
	const flood = 100
	for record, lines := range map[Record]int{
		{Event: "bearer", Outcome: "missing", ClientIP: "192.0.2.1"}:                    budgetLines,
		{Event: "bearer", Outcome: "expired", Client: "old"}:                            budgetLines,
		{Event: "app", Outcome: "registered", ClientIP: "192.0.2.1"}:                    budgetLines,
		{Event: "passkey", Outcome: "bad_link", ClientIP: "192.0.2.1"}:                  budgetLines,
		{Event: "tan", Outcome: "wrong_secret"}:                                         budgetLines,
		{Event: "approval", Outcome: "unprotected"}:                                     budgetLines,
		{Event: "passkey", Outcome: "added", Owner: "anna", ClientIP: "192.0.2.1"}:      flood,
		{Event: "transfer", Outcome: "stored", Client: "household", Tool: "a transfer"}: flood,
		{Event: "order", Outcome: "in_doubt"}:                                           flood,
	} {
		synctest.Test(t, func(t *testing.T) {
			core, logs := observer.New(zap.InfoLevel)
			heard := 0
			trail := NewTrail(zap.New(core), func(Record) { heard++ })
			for _, settle := range []func(){func() { time.Sleep(budgetTime); synctest.Wait() }, trail.Flush} {
				for range flood {
					trail.Write(record)
				}
				if got := len(logs.TakeAll()); got != lines {
					t.Errorf("%+v: %d lines, want %d", record, got, lines)
				}
				settle()
				if told := logs.FilterField(zap.Int("left_out", flood-lines)).Len(); told != min(1, flood-lines) {
					t.Errorf("%+v: what was left out is told as %v", record, logs.All())
				}
				logs.TakeAll()
			}
			if heard != 2*flood {
				t.Errorf("%+v: the metrics heard of %d", record, heard)
			}
		})
	}
}

func TestRecordsOutwaitAStalledLog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		core, logs := observer.New(zap.InfoLevel)
		reads, began := make(chan struct{}), time.Now()
		trail := NewTrail(zap.New(zapcore.RegisterHooks(core, func(zapcore.Entry) error { <-reads; return nil })))
		trail.Write(Record{Event: "store", Outcome: "begun"})
		trail.Write(Record{Event: "transfer", Outcome: "unclear", Problem: "timeout"})
		trail.Panic("a bug")
		wrote := time.Now()
		time.Sleep(time.Hour)
		close(reads)
		synctest.Wait()
		if all := logs.All(); wrote.Sub(began) > time.Second || len(all) != 4 || all[2].Message != "transfer" || !all[2].Time.Equal(wrote) {
			t.Errorf("after %v: %v", wrote.Sub(began), all)
		}
	})
}
