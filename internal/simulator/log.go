package simulator

import (
	"fmt"
	"slices"
	"time"
)

const (
	ringSize  = 200
	statusBar = "StatusBarServerMessageConsumer"
	// stackTrace stands for the many lines that Java adds to an error.
	stackTrace = "\n\tat java.base/java.lang.Thread.run(Thread.java:1583)\n"
)

// LogRow is a row of the system log.
type LogRow struct {
	Time                   time.Time
	Level, Source, Message string
}

func info(source, message string) LogRow {
	return LogRow{Level: "INFO", Source: source, Message: message}
}

func warn(source, message string) LogRow {
	return LogRow{Level: "WARN", Source: source, Message: message}
}

func failure(source, message string) LogRow {
	return LogRow{Level: "ERROR", Source: source, Message: message}
}

// Log writes a row. The level is INFO, WARN, ERROR, FATAL, DEBUG or TRACE. A row
// from StatusBarServerMessageConsumer also becomes the page's banner.
func (s *Simulator) Log(level, source, message string) {
	defer s.lock()()
	s.write(LogRow{Level: level, Source: source, Message: message})
}

// Flood writes n harmless rows at once; 200 push all others out of the ring.
func (s *Simulator) Flood(n int) {
	defer s.lock()()
	s.flood(n)
}

// LogRows returns the ring, oldest first.
func (s *Simulator) LogRows() []LogRow {
	defer s.lock()()
	return slices.Clone(s.log)
}

func (s *Simulator) flood(n int) {
	for range n {
		s.flooded++
		s.write(info("EchoServiceImpl", fmt.Sprint("Echo-Request: ", s.flooded)))
	}
}

func (s *Simulator) write(rows ...LogRow) {
	for _, row := range rows {
		row.Time = s.now().Truncate(time.Second)
		if row.Source == statusBar {
			s.banner = row
		}
		s.log = append(s.log, row)
	}
	s.log = s.log[max(0, len(s.log)-ringSize):]
}
