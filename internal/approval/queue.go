// Package approval lets the owner's decisions wait for their turn. It knows no HTTP.
package approval

// Queue holds the decisions about one Hibiscus, and outlives config reloads. The zero Queue is ready to use.
type Queue struct{}
