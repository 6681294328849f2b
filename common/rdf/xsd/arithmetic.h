#pragma once

#include "common/base/arena.h"
#include "common/rdf/xsd/value.h"

// XPath's operators on numbers, dates, times and durations. Each gives no value for operands of the
// wrong types, an exact division by zero, or a result out of range. A result may live in `arena`.
namespace owlpost::xsd {

Value Add(const Value& a, const Value& b, Arena& arena);
Value Subtract(const Value& a, const Value& b, Arena& arena);
Value Multiply(const Value& a, const Value& b, Arena& arena);
Value Divide(const Value& a, const Value& b, Arena& arena);
Value Negate(const Value& value);

}  // namespace owlpost::xsd
