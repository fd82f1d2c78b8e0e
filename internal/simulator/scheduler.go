package simulator

import (
	"fmt"
	"time"
)

const (
	schedulerService = "SchedulerServiceImpl"
	// secondStarter logs the start and the finish of the second scheduler's syncs.
	secondStarter = "Synchronize"
)

// Schedule makes Hibiscus start syncs by itself. With the zero value the page
// announces one every three hours, and only [Simulator.ScheduledSync] starts it.
type Schedule struct {
	// Interval is the scheduler's. Its first sync comes a whole one after a start.
	Interval time.Duration
	// SkipNights leaves out its syncs from 23:00 to 05:00, as a real one does by default.
	SkipNights bool
	// Second is the interval of the second scheduler, which no page mentions. Its
	// first sync comes a minute after a start.
	Second time.Duration
}

// scheduler is the state of both.
type scheduler struct {
	Schedule
	since         time.Time // zero while the first is stopped
	first, second func()    // each ends its ticks
}

// SetSchedule is the owner saving the settings: the scheduler stops, and starts again.
func (s *Simulator) SetSchedule(schedule Schedule) {
	defer s.lock()()
	s.stopScheduler()
	s.scheduler.Schedule = schedule
	s.startSchedulers()
}

// SetScheduler stops or starts the scheduler, and logs nothing.
func (s *Simulator) SetScheduler(running bool) {
	defer s.lock()()
	s.runScheduler(running)
}

// ScheduledSync is a tick of the scheduler, now. It reports false if that is
// stopped or a sync runs.
func (s *Simulator) ScheduledSync() bool {
	defer s.lock()()
	return !s.nextSync().IsZero() && s.startSync(executeService)
}

// SecondSync is a tick of the second scheduler, now. It reports false if a sync runs.
func (s *Simulator) SecondSync() bool {
	defer s.lock()()
	return s.secondSync()
}

func (s *Simulator) secondSync() bool {
	if s.run != nil {
		return false
	}
	s.write(info("SynchronizeSchedulerServiceImpl$SchedulerTask", "starting scheduled synchronization"))
	return s.startSync(secondStarter)
}

func (s *Simulator) startSchedulers() {
	s.write(info(schedulerService, "starting scheduler service"),
		info(schedulerService, fmt.Sprintf("scheduler interval: %d minutes", s.scheduler.interval()/time.Minute)))
	s.runScheduler(true)
	s.repeat(&s.scheduler.second, time.Minute, s.scheduler.Second, func() { s.secondSync() })
}

func (s *Simulator) stopScheduler() {
	s.write(info(schedulerService, "stopping scheduler service"))
	s.runScheduler(false)
}

func (s *Simulator) runScheduler(running bool) {
	var interval time.Duration
	if s.scheduler.since = (time.Time{}); running {
		s.scheduler.since, interval = s.now(), s.scheduler.Interval
	}
	s.repeat(&s.scheduler.first, interval, interval, func() {
		if s.scheduler.skips(s.now()) {
			s.write(info("SchedulerTask", "skip synchronize, between exclude time [23 - 5 'o clock]"))
		} else {
			s.startSync(executeService)
		}
	})
}

// repeat ends the ticks that *end stands for, and unless interval is zero begins new ones.
func (s *Simulator) repeat(end *func(), delay, interval time.Duration, tick func()) {
	if *end != nil {
		(*end)()
	}
	if *end = nil; interval <= 0 {
		return
	}
	var timer *time.Timer
	ended := false
	timer = time.AfterFunc(delay, func() {
		defer s.lock()()
		if !ended && s.closed.Err() == nil {
			timer.Reset(interval)
			tick()
		}
	})
	*end = func() { ended = true; timer.Stop() }
}

// nextSync is zero while the scheduler is stopped, or has nothing but skipped ticks.
func (s *Simulator) nextSync() time.Time {
	since, interval := s.scheduler.since, s.scheduler.interval()
	next := since.Add(max(0, s.now().Sub(since)).Truncate(interval))
	for i := 0; i < 10_000 && !since.IsZero(); i++ {
		if next = next.Add(interval); !s.scheduler.skips(next) {
			return next
		}
	}
	return time.Time{}
}

func (c Schedule) interval() time.Duration {
	if c.Interval <= 0 {
		return 3 * time.Hour
	}
	return c.Interval
}

func (c Schedule) skips(t time.Time) bool { return c.SkipNights && (t.Hour() >= 23 || t.Hour() < 5) }
