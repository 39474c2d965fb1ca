// Package spec turns Terraform's values into the API's JSON and back, without knowing any field.
package spec

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// IsKnown tells whether no part of these values is still to be computed.
func IsKnown(ctx context.Context, values ...attr.Value) bool {
	return !slices.ContainsFunc(values, func(value attr.Value) bool {
		raw, err := value.ToTerraformValue(ctx)
		return err != nil || !raw.IsFullyKnown()
	})
}

// ToJSON takes a value that is known.
func ToJSON(ctx context.Context, value attr.Value) (json.RawMessage, error) {
	raw, err := value.ToTerraformValue(ctx)
	if err != nil {
		return nil, err
	}
	tree, err := plain(raw)
	if err != nil {
		return nil, err
	}
	return json.Marshal(tree)
}

func plain(value tftypes.Value) (any, error) {
	if !value.IsKnown() {
		return nil, errors.New("a value is not known yet")
	}
	if value.IsNull() {
		return nil, nil
	}
	var (
		text   string
		flag   bool
		number big.Float
		items  []tftypes.Value
		fields map[string]tftypes.Value
		err    error
	)
	switch {
	case value.As(&text) == nil:
		return text, nil
	case value.As(&flag) == nil:
		return flag, nil
	case value.As(&number) == nil:
		return json.Number(number.Text('f', -1)), nil
	case value.As(&items) == nil:
		list := make([]any, len(items))
		for index, item := range items {
			if list[index], err = plain(item); err != nil {
				return nil, err
			}
		}
		return list, nil
	case value.As(&fields) == nil:
		object := make(map[string]any, len(fields))
		for name, field := range fields {
			if object[name], err = plain(field); err != nil {
				return nil, err
			}
		}
		return object, nil
	}
	return nil, fmt.Errorf("a value of the type %s has no form in JSON", value.Type())
}

// FromJSON gives the value that the same text would be in HCL.
func FromJSON(ctx context.Context, text json.RawMessage) (types.Dynamic, error) {
	tree, err := parse(text)
	return types.DynamicValue(typed(ctx, tree)), err
}

func parse(text json.RawMessage) (tree any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&tree)
	return tree, err
}

func typed(ctx context.Context, tree any) attr.Value {
	switch tree := tree.(type) {
	case string:
		return types.StringValue(tree)
	case bool:
		return types.BoolValue(tree)
	case json.Number:
		// With Terraform's own precision, or 0.1 would differ from 0.1.
		number, _, _ := big.ParseFloat(tree.String(), 10, 512, big.ToNearestEven)
		return types.NumberValue(number)
	case []any:
		kinds, items := make([]attr.Type, len(tree)), make([]attr.Value, len(tree))
		for index, item := range tree {
			items[index] = typed(ctx, item)
			kinds[index] = items[index].Type(ctx)
		}
		return types.TupleValueMust(kinds, items)
	case map[string]any:
		kinds, fields := map[string]attr.Type{}, map[string]attr.Value{}
		for name, field := range tree {
			fields[name] = typed(ctx, field)
			kinds[name] = fields[name].Type(ctx)
		}
		return types.ObjectValueMust(kinds, fields)
	}
	return types.StringNull()
}
