namespace Ferrecs.Tests.EntityQueries;

internal class Brain : Behavior;

internal sealed class CleverBrain : Brain;

internal sealed class Legs : Behavior;

internal record struct Lamp(bool IsEnabled) : IEnableable;

internal class Device;

internal sealed class BrokenDevice : Device, IEnableable
{
    public bool IsEnabled => false;
}
