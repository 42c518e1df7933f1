namespace Ferrecs.Tests;

/// <summary>Assertions that the whole suite shares. Exception types must match exactly.</summary>
internal static class Expect
{
    public static InvalidOperationException Invalid(Action action, params string[] fragments) =>
        Throws<InvalidOperationException>(action, fragments);

    public static ObjectDisposedException Disposed(Action action, params string[] fragments) =>
        Throws<ObjectDisposedException>(action, fragments);

    public static T Throws<T>(Action action, params string[] fragments)
        where T : Exception
    {
        T exception = Assert.Throws<T>(action);
        foreach (string fragment in fragments)
        {
            Assert.Contains(fragment, exception.Message, StringComparison.Ordinal);
        }

        return exception;
    }

    public static void EachThrows<T>(params Action[] actions)
        where T : Exception => Assert.All(actions, action => Assert.Throws<T>(action));

    public static void InOrder<T>(IEnumerable<T> actual, params T[] expected) =>
        Assert.Equal(expected.ToList(), actual.ToList());

    public static void InAnyOrder<T>(IEnumerable<T> actual, params T[] expected) =>
        InOrder(actual.Order(), [.. expected.Order()]);

    /// <summary>Checks through <see cref="World.GC"/>, which a locked world refuses.</summary>
    public static void Unlocked(World world) => Assert.Null(Record.Exception(world.GC));
}
