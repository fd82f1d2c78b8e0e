package oauth

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage/storagetest"
)

var grantRuns = flag.Int("grants.runs", 130, "seeds of the simulation of grants")

// simulation is an honest app, and a thief who knows its used tokens. It keeps
// its own account of what must work, and reads nothing of the server's state.
type simulation struct {
	*rig
	random *rand.Rand
	faulty bool

	// held are the app's tokens: those of the reply that it saved last.
	held answer
	// firstAnswered is when a refresh token first got a successor.
	firstAnswered map[string]time.Time
	replies       []answer
}

// TestGrantSimulation replays from its seed, but for the order within a parallel refresh.
func TestGrantSimulation(t *testing.T) {
	for seed := range uint64(*grantRuns) {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := &simulation{rig: newRig(t), random: rand.New(rand.NewPCG(seed, 15)), firstAnswered: map[string]time.Time{}}
				s.held = s.connect()
				for range 1 + s.random.IntN(12) {
					s.refreshHonestly()
					s.pass(s.random.Int64N(int64([]time.Duration{time.Second, 2 * time.Hour, 80 * 24 * time.Hour}[s.random.IntN(3)])))
				}
				s.finish()
			})
		})
	}
}

// pass lets time go by, in which the storage may fail or recover, and the server restart.
func (s *simulation) pass(nanoseconds int64) {
	time.Sleep(time.Duration(nanoseconds))
	s.mend()
	switch s.random.IntN(6) {
	case 0:
		s.restart()
	case 1:
		s.reload(nil)
		s.Start()
	}
	if s.faulty = s.random.IntN(3) == 0; s.faulty {
		s.storage.Fail(storagetest.Fault(1 + s.random.IntN(3)))
	}
}

func (s *simulation) mend() {
	s.storage.Fail(storagetest.None)
	s.faulty = false
}

// refreshHonestly tries for under five minutes, in parallel and with tokens that were just used, and loses replies.
func (s *simulation) refreshHonestly() {
	inFlight := []string{s.held.RefreshToken}
	for tries := 1 + s.random.IntN(6); tries > 0; tries-- {
		if s.pass(s.random.Int64N(int64(grace / 6))); tries == 1 {
			s.mend()
		}
		sent, answers := make([]string, 1+s.random.IntN(4)), make([]answer, 4)
		var parallel sync.WaitGroup
		for i := range sent {
			sent[i] = inFlight[s.random.IntN(len(inFlight))]
			parallel.Go(func() { answers[i] = s.renew(sent[i]) })
		}
		parallel.Wait()
		for i, token := range sent {
			a := answers[i]
			if a.status == http.StatusServiceUnavailable && s.faulty {
				continue
			}
			if a.status != ok || !s.works(a.AccessToken) {
				s.t.Fatalf("the honest app got %d %v", a.status, a.body)
			}
			if _, again := s.firstAnswered[token]; !again {
				s.firstAnswered[token] = time.Now()
			}
			s.replies = append(s.replies, a)
			if s.random.IntN(2) == 0 {
				inFlight = append(inFlight, a.RefreshToken)
			}
		}
	}
	// Its last request is one that it may have sent before, and this reply it saves.
	token := inFlight[s.random.IntN(len(inFlight))]
	s.held = s.want(s.renew(token), ok, "")
	s.replies = append(s.replies, s.held)
}

// finish ends the grant in one of three ways, and then tries all that was ever given out.
func (s *simulation) finish() {
	s.mend()
	s.held = s.want(s.renew(s.held.RefreshToken), ok, "") // a successor that is unused would be given again
	s.replies = append(s.replies, s.held)
	s.pass(int64(grace + time.Nanosecond))
	var stolen string // the oldest, or the newest
	for token, at := range s.firstAnswered {
		if stolen == "" || at.After(s.firstAnswered[stolen]) == (len(s.replies)%2 == 0) {
			stolen = token
		}
	}
	id := s.Connections()[0].ID
	end := []func() bool{
		func() bool { return s.Disconnect("anna", id) == nil },
		func() bool { return s.cancel(s.held.RefreshToken).status == ok },
		func() bool {
			a := s.renew(stolen)
			if a.status == ok {
				s.t.Fatal("a replay worked past the grace")
			}
			return a.Error == "invalid_grant"
		},
	}[s.random.IntN(3)]
	for confirmed := false; !confirmed; s.pass(int64(time.Second)) {
		if confirmed = end(); !confirmed && !s.faulty {
			s.t.Fatal("the grant did not end, though the storage works")
		}
		s.wantNothingToWork()
	}
	s.mend()
	s.restart()
	s.wantNothingToWork()
}

func (s *simulation) wantNothingToWork() {
	for _, a := range s.replies {
		if s.works(a.AccessToken) || s.renew(a.RefreshToken).status == ok {
			s.t.Fatal("a token works after the end")
		}
	}
	time.Sleep(time.Minute) // these tries count as a stranger's
}
