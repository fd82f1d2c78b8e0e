package tools

import (
	"maps"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
)

func (p param) schema() *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: p.kind, Description: p.doc}
	switch {
	case p.kind == "object":
		schema.Properties = map[string]*jsonschema.Schema{}
		for _, field := range p.parts {
			schema.Properties[field.name] = field.schema()
			schema.PropertyOrder = append(schema.PropertyOrder, field.name)
			if field.cure != "" {
				schema.Required = append(schema.Required, field.name)
			}
		}
	case p.kind == "array":
		schema.Items, schema.MaxItems = p.parts[0].schema(), &p.most
	case p.kind == "integer":
		schema.Minimum, schema.Maximum = new(float64(p.least)), new(float64(p.most))
	case p.most > 0:
		schema.MaxLength = &p.most
	}
	for _, choice := range p.choices {
		schema.Enum = append(schema.Enum, choice)
	}
	return schema
}

// outputSchema describes a result type, from its json and jsonschema tags.
func outputSchema[T any]() *jsonschema.Schema {
	orNull := []string{"null", "string"}
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[sepa.Amount]():   {Type: "string"},
		reflect.TypeFor[lang.Text]():     {Type: "string"},
		reflect.TypeFor[orders.Ref]():    {Types: orNull},
		reflect.TypeFor[hibiscus.ID]():   {Types: orNull},
		reflect.TypeFor[hibiscus.Date](): {Types: orNull},
	}})
	if err != nil {
		panic(err) // it depends on the type alone, so the snapshot test would show it
	}
	return portable(schema)
}

// portable lets objects have more fields, as Hibiscus's rows and later versions
// do, and drops the null that the library allows for every list. Other type
// arrays become anyOf, which means the same and which more clients can read.
func portable(schema *jsonschema.Schema) *jsonschema.Schema {
	schema.AdditionalProperties = nil
	if schema.Items != nil {
		schema.Type, schema.Types = "array", nil
		portable(schema.Items)
	}
	for _, kind := range schema.Types {
		schema.AnyOf = append(schema.AnyOf, &jsonschema.Schema{Type: kind})
	}
	schema.Types = nil
	for property := range maps.Values(schema.Properties) {
		portable(property)
	}
	return schema
}

// outline is a result's schema as tools/list has it: its own fields, and the types of theirs. The
// rest is left to the reference. Clients check results against it, but few show it to the model,
// so whatever a model must know is in the tool's description or in the result itself.
func outline(schema *jsonschema.Schema, depth int) *jsonschema.Schema {
	if schema.Description = ""; depth > 1 {
		schema.Properties, schema.PropertyOrder = nil, nil
	}
	if schema.Items != nil {
		outline(schema.Items, depth)
	}
	for name, property := range schema.Properties {
		if len(property.AnyOf) == 2 && !slices.Contains(schema.Required, name) { // it is left out, and never null
			property.Type, property.AnyOf = property.AnyOf[1].Type, nil
		}
		outline(property, depth+1)
	}
	if depth > 0 {
		schema.Required = nil
	}
	return schema
}
