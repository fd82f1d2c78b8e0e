package main

import (
	"fmt"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func measureStart(b *bench) error {
	hibiscus := simulator.New(quickHibiscus)
	defer hibiscus.Close()
	if err := hibiscus.Listen("127.0.0.1:0"); err != nil {
		return err
	}
	bare, err := b.writeCaddyfile("off", "\trespond /healthz ok")
	if err != nil {
		return err
	}
	var firsts []time.Duration
	times, err := interleave(b.samples(41, 7), func() (time.Duration, error) {
		s, err := b.start([]string{"run", "--config", bare}, nil)
		if err != nil {
			return 0, err
		}
		defer s.stop()
		return s.startup, nil
	}, func() (time.Duration, error) {
		s, err := b.serve(hibiscus.URL())
		if err != nil {
			return 0, err
		}
		defer s.stop()
		first, err := s.firstBalance()
		firsts = append(firsts, first)
		return s.startup, err
	}, func() (time.Duration, error) {
		direct := newLine()
		defer direct.close()
		return direct.askHibiscus(hibiscus.URL())
	})
	if err != nil {
		return err
	}
	fmt.Println(figure{
		work: "From start to /healthz", measured: inTime(times[1]), baseline: inTime(times[0]) + " with only respond",
		value: ratio(times[1], times[0]), format: "%.2f×", atMost: 1.2,
	})
	fmt.Println(figure{
		work: "The first session and balance after a start", measured: inTime(median(firsts)), baseline: inTime(times[2]) + " directly, new TLS",
		value: ratio(median(firsts), times[2]), format: "%.2f×",
	})
	return nil
}
