"""The inspector that F9 opens. It needs imgui-bundle, and nothing imports it until then."""
