// Package storagetest has a storage for tests, which counts its calls and fails on request.
package storagetest

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"sync"
	"testing"
)

// Fault is how a [Memory] fails.
type Fault int

// The faults.
const (
	None Fault = iota
	// Down fails every call.
	Down
	// ReadOnly fails every change.
	ReadOnly
	// Unconfirmed makes a change, and reports that it failed.
	Unconfirmed
)

var errFault = errors.New("no space left on device")

// Memory is a storage. Its zero value is empty.
type Memory struct {
	mu            sync.Mutex
	values        map[string]string
	fault         Fault
	reads, writes int
}

// FromDir gives a storage that holds the files below dir.
func FromDir(t testing.TB, dir string) *Memory {
	m, files := &Memory{values: map[string]string{}}, os.DirFS(dir)
	err := fs.WalkDir(files, ".", func(key string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, key)
		m.values[key] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// Fail sets the fault of all later calls.
func (m *Memory) Fail(fault Fault) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.fault = fault
}

// Calls counts the calls so far, failed ones too.
func (m *Memory) Calls() (reads, writes int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.reads, m.writes
}

// Values gives all that is stored, by key.
func (m *Memory) Values() map[string]string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return maps.Clone(m.values)
}

// Load gives a value.
func (m *Memory) Load(_ context.Context, key string) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.reads++; m.fault == Down {
		return nil, errFault
	}
	value, ok := m.values[key]
	if !ok {
		return nil, fs.ErrNotExist
	}
	return []byte(value), nil
}

// List gives the keys directly below a prefix.
func (m *Memory) List(_ context.Context, prefix string, _ bool) (keys []string, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.reads++; m.fault == Down {
		return nil, errFault
	}
	for key := range m.values {
		if path.Dir(key) == prefix {
			keys = append(keys, key)
		}
	}
	if keys == nil {
		return nil, fs.ErrNotExist
	}
	return keys, nil
}

// Store sets a value.
func (m *Memory) Store(_ context.Context, key string, value []byte) error {
	return m.change(func() { m.values[key] = string(value) })
}

// Delete removes a value.
func (m *Memory) Delete(_ context.Context, key string) error {
	return m.change(func() { delete(m.values, key) })
}

func (m *Memory) change(do func()) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.writes++; m.values == nil {
		m.values = map[string]string{}
	}
	if m.fault == None || m.fault == Unconfirmed {
		do()
	}
	if m.fault != None {
		return errFault
	}
	return nil
}
