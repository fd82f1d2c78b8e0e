package backlog

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestAStalledLogHoldsUpOneWriterOnceAndLosesNothingUntold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log, want []int
		q := Queue{Lost: func(lines int) { log = append(log, -lines) }}
		reads, began := make(chan struct{}), time.Now()
		for n := range maxLines + 7 {
			q.Write(func() { <-reads; log = append(log, n) })
			want = append(want, n)
		}
		if waited := time.Since(began); waited != patience {
			t.Errorf("the writers waited %v", waited)
		}
		if Drain(time.Second) {
			t.Error("a stalled log counts as written")
		}
		close(reads)
		if !Drain(time.Second) || !slices.Equal(log, append(want[:maxLines], -7)) {
			t.Errorf("%d lines, ending in %v", len(log), log[len(log)-2:])
		}

		written := false
		q.Write(func() { time.Sleep(patience / 2); written = true })
		if !written {
			t.Error("once the log works again, a line is not waited for")
		}
	})
}
