package simulator

import (
	"fmt"
	"slices"
	"time"
)

// unsavedFor is how long a write can still be lost, though it was confirmed.
const unsavedFor = 500 * time.Millisecond

// change is a write to the orders.
type change struct {
	at   time.Time
	undo func()
	// created gave out an id.
	created bool
}

// Restart loses the log, the banner, the web sessions, open connections and a
// running sync. The data stays, and the scheduler runs again.
func (s *Simulator) Restart() {
	s.network.closeConnections()
	s.reboot(false)
}

// Kill is a Restart that also loses what calls and syncs did to the orders in the
// last half second. The id of an order that is lost is given out again.
func (s *Simulator) Kill() {
	s.network.closeConnections()
	s.reboot(true)
}

func (s *Simulator) reboot(killed bool) {
	defer s.lock()()
	s.endRun()
	for _, c := range slices.Backward(s.unsaved) {
		if killed && time.Since(c.at) < unsavedFor {
			c.undo()
			if c.created && s.orderIndex(fmt.Sprint(s.lastOrderID)) < 0 {
				s.lastOrderID--
			}
		}
	}
	s.unsaved = nil
	s.boot()
}

func (s *Simulator) boot() {
	s.log, s.banner, s.started = nil, LogRow{}, s.now()
	clear(s.sessions)
	s.write(info("Application", "starting Jameica..."), info("Platform", "using workdir: "+s.workdir))
	for _, service := range services {
		s.write(info("LookupService", "register multicast lookup. name: xmlrpc:"+methodPrefix+service))
	}
	s.startSchedulers()
}

// noteChange lets Kill, or a fault, take a write back.
func (s *Simulator) noteChange(c change) {
	c.at = time.Now()
	s.unsaved = append(slices.DeleteFunc(s.unsaved, func(old *change) bool { return c.at.Sub(old.at) >= unsavedFor }), &c)
}

// takingBack undoes the write that handle makes, if any, after a delay.
func (s *Simulator) takingBack(handle func() reply, delay time.Duration) func() reply {
	return func() reply {
		earlier, log := slices.Clone(s.unsaved), slices.Clone(s.log)
		out := handle()
		if len(s.unsaved) == 0 || slices.Contains(earlier, s.unsaved[len(s.unsaved)-1]) {
			return out
		}
		c := s.unsaved[len(s.unsaved)-1]
		undo := func() {
			if i := slices.Index(s.unsaved, c); i >= 0 {
				s.unsaved = slices.Delete(s.unsaved, i, i+1)
				c.undo()
			}
		}
		if delay == 0 {
			s.log = log
			undo()
			return out
		}
		time.AfterFunc(delay, func() {
			defer s.lock()()
			undo()
		})
		return out
	}
}

// uptime is the reply of system/uptime.
func (s *Simulator) uptime() map[string]string {
	minutes := int(s.now().Sub(s.started).Minutes())
	words := fmt.Sprintf("%d:%02d h", minutes/60%24, minutes%60)
	if days := minutes / 60 / 24; days > 0 {
		words = fmt.Sprint(days, " Tag(e), ", words)
	}
	return record("started", s.started.Format(germanStamp), "uptime", words)
}
