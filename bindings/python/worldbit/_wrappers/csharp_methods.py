"""The C# struct of a resource's methods, and the extension of App that gives it."""

from dataclasses import dataclass, field

from .csharp_names import INHERITED, Names, literal, signature, summary
from .model import Method, Parameter, Wrapped, is_struct, short_name
from .text import Scope, blocks, camel_case, indented, pascal_case, sentences


@dataclass
class _Body:
    """The parts of one method, which each parameter adds to."""

    scope: Scope
    declared: list[str] = field(default_factory=list)
    before: list[str] = field(default_factory=list)
    pins: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    results: list[tuple[str, str, str]] = field(default_factory=list)
    """The type, the name and the expression of each."""

    def pin(self, name: str, pointer: str, target: str) -> str:
        local = self.scope.take(f"{name.lstrip('@')}At")
        self.pins.append(f"fixed ({pointer}* {local} = {target})")
        return local


def _delegate(names: Names, function: Method) -> str:
    held = [f"{_held(names, each)}{'[]' * each.is_buffer}" for each in function.parameters]
    return f"{'Func' if function.results else 'Action'}<{', '.join(held)}>".removesuffix("<>")


def _can_wrap(method: Method) -> bool:
    """A delegate has one result at most, and arrays that it only reads."""
    functions = [each.signature for each in method.inputs if each.signature]
    unfit = (each.is_writable or (each.is_buffer and not each.info) for one in functions for each in one.parameters)
    return all(len(one.results) <= 1 for one in functions) and not any(unfit)


def _held(names: Names, parameter: Parameter) -> str:
    if parameter.signature:
        return _delegate(names, parameter.signature)
    if parameter.is_overrides or parameter.is_object:
        return "Overrides?" if parameter.is_overrides else "object?"
    if parameter.info is None:
        return "Items"
    return "TypeId" if parameter.is_type else "string" if parameter.is_text else names.stored(parameter.info)


def _add_input(names: Names, body: _Body, parameter: Parameter, name: str, has_default: bool) -> None:
    held, info, default = _held(names, parameter), parameter.info, "default"
    if parameter.signature:
        body.arguments.append(f"_methods.Function({name})")
    elif parameter.is_overrides:
        body.arguments.append(f"_methods.Overrides({name}, {body.pin(name, 'byte', name)})")
    elif info is None:
        body.arguments.append(f"_methods.Buffer({name}, {body.pin(name, 'byte', name)})")
    elif parameter.is_buffer:
        first = body.pin(name, held, f"&MemoryMarshal.GetReference({name})")
        body.arguments.append(f"_methods.Buffer({first}, {name}.Length)")
        held = f"{'' if parameter.is_writable else 'ReadOnly'}Span<{held}>"
    elif parameter.is_text:
        text = body.scope.take(f"{name.lstrip('@')}Text")
        body.before.append(f"using var {text} = new Text({name});")
        body.arguments.append(f"Methods.Text({body.pin(name, 'byte', text)})")
        default = literal(parameter.default or "")
    elif parameter.is_optional and not parameter.is_type and names.constant(info, parameter.default) is None:
        value = body.scope.take(f"{name.lstrip('@')}Value")
        body.before.append(f"{held} {value} = {name}.GetValueOrDefault();")
        body.arguments.append(f"{name}.HasValue ? _methods.Value(&{value}) : Argument.None")
        held, default = f"{held}?", "null"
    else:
        body.arguments.append(f"Methods.Type(&{name})" if parameter.is_type else f"_methods.Value(&{name})")
        default = (
            default if parameter.is_type or is_struct(info) else names.constant(info, parameter.default) or default
        )
    body.declared.append(f"{held} {name}{f' = {default}' * has_default}")


def _add_result(names: Names, body: _Body, parameter: Parameter, name: str, key: str) -> None:
    held, place = _held(names, parameter), f"arguments[{len(body.arguments)}]"
    if parameter.is_object:
        local = body.scope.take(f"{name.lstrip('@')}Result")
        body.before.append(f"ObjectSlot {local} = default;")
        body.arguments.append(f"ObjectSlot.Ask(&{local})")
        body.results.append((held, name, f"{local}.Take()"))
    elif parameter.info is None:
        body.arguments.append("_methods.Buffer((byte*)null, 0)")
        body.results.append((held, name, f"_methods.KeepAny({literal(key)}, {place})"))
    elif parameter.is_buffer:
        body.arguments.append(f"_methods.Buffer(({held}*)null, 0)")
        body.results.append((f"Span<{held}>", name, f"_methods.Keep<{held}>({literal(key)}, {place})"))
    elif parameter.is_text:
        body.arguments.append("Methods.Text(null)")
        body.results.append((held, name, f"Methods.Read({place})"))
    else:
        local = body.scope.take(f"{name.lstrip('@')}Result")
        body.before.append(f"{held} {local} = default;")
        body.arguments.append(f"Methods.Type(&{local})" if parameter.is_type else f"_methods.Value(&{local})")
        body.results.append((held, name, local))


def _docs(method: Method, parameters: list[str], has_outs: bool) -> list[str]:
    def note(each: Parameter) -> str:
        lent = "It is overwritten by the next call of this method." if each.is_result and each.is_buffer else ""
        return sentences(each.doc, f"Rows of {each.width}." * (each.width > 1), lent)

    lines = summary(method.doc, 2)
    for each, name in zip(method.parameters if has_outs else method.inputs, parameters, strict=False):
        lines += summary(note(each), 2, f'param name="{name.lstrip("@")}"')
    return lines if has_outs else lines + summary(sentences(*map(note, method.results)), 2, "returns")


def _method(names: Names, method: Method, name: str) -> list[str]:
    """Several results are a tuple; or `out` parameters if one is a buffer, which a tuple cannot hold."""
    body = _Body(Scope(["arguments"]))
    own = [names.escaped(body.scope.take(camel_case(each.name))) for each in method.parameters]
    has_outs = len(method.results) > 1 and any(each.is_buffer for each in method.results)
    required = max((i + 1 for i, each in enumerate(method.inputs) if not each.is_optional), default=0)
    for index, each in enumerate(method.parameters):
        if each.is_result:
            _add_result(names, body, each, own[index], f"{method.name}.{each.name}")
        else:
            _add_input(names, body, each, own[index], index >= required)
    passed = own[: len(method.inputs)]
    returned, ending = "void", []
    if has_outs:
        body.declared[required:required] = [f"out {held} {result}" for held, result, _ in body.results]
        passed[required:required] = [f"out {result}" for _, result, _ in body.results]
        ending = [f"{result} = {value};" for _, result, value in body.results]
    elif len(body.results) == 1:
        returned, ending = body.results[0][0], [f"return {body.results[0][2]};"]
    elif body.results:
        scope = Scope([*INHERITED, "CompareTo", "Deconstruct", "Rest", *(f"Item{n}" for n in range(1, 33))])
        returned = f"({', '.join(f'{held} {scope.take(pascal_case(result))}' for held, result, _ in body.results)})"
        ending = [f"return ({', '.join(value for _, _, value in body.results)});"]
    table = signature("Span<Argument> arguments = stackalloc[] { ", body.arguments, " };", 3 + bool(body.pins))
    call = [f"_methods.Call({literal(method.name)}, {'arguments' if body.arguments else 'default'});", *ending]
    call = (table if body.arguments else []) + call
    inner = [*body.before, *body.pins, "{", *indented(call), "}"] if body.pins else body.before + call
    docs = _docs(method, own, has_outs)
    plain = [*docs, *signature(f"public {returned} {name}(", body.declared, ")"), "{", *indented(inner), "}"]
    types = [own[i] for i, each in enumerate(method.inputs) if each.is_type and not each.is_buffer]
    head, declared = f"public {returned} {name}", dict(zip(passed, body.declared, strict=True))
    generics = (_generic(head, name, declared, types[: count + 1]) for count in range(len(types)))
    return blocks([plain, *(summary(method.doc, 2) + lines for lines in generics)])


def _generic(head: str, name: str, declared: dict[str, str], types: list[str]) -> list[str]:
    """An overload that takes these of the types as generic arguments. `declared` is by what is passed on."""
    generic = {each: f"T{each.lstrip('@')[0].upper()}{each.lstrip('@')[1:]}" for each in types}
    kept = [declaration for each, declaration in declared.items() if each not in generic]
    passed = [f"_methods.TypeOf<{generic[each]}>()" if each in generic else each for each in declared]
    constraints = " ".join(f"where {each} : unmanaged" for each in generic.values())
    return [
        *signature(f"{head}<{', '.join(generic.values())}>(", kept, ")"),
        f"    {constraints} =>",
        *indented(signature(f"{name}(", passed, ");", 3)),
    ]


def declare_methods(names: Names, wrapped: Wrapped) -> list[list[str]]:
    resource = pascal_case(short_name(wrapped.info))
    name, extension = names.scope.take(f"{resource}Methods"), names.scope.take(f"{resource}Extensions")
    scope = Scope([*INHERITED, name, "Argument", "MemoryMarshal", "Methods", "ObjectSlot"])
    methods = [_method(names, each, scope.take(pascal_case(each.name))) for each in wrapped.methods if _can_wrap(each)]
    members = [["private readonly Methods _methods;"], [f"internal {name}(Methods methods) => _methods = methods;"]]
    head = f"public readonly unsafe partial struct {name}"
    getter = f"public static {name} {resource}(this App app) =>"
    made = f"    new {name}(new Methods(app, {literal(wrapped.info.name)}));"
    return [
        [*summary(wrapped.doc, 1), head, "{", *indented(blocks([*members, *methods])), "}"],
        [
            *summary(f"Gives an app the methods of {resource}.", 1),
            f"public static class {extension}",
            "{",
            *indented([*summary(wrapped.doc, 2), getter, made]),
            "}",
        ],
    ]
