using System.Runtime.ExceptionServices;

namespace Ferrecs.Tests.Scenes;

internal static class SmallStack
{
    /// <summary>Runs a test's body on a thread with a stack of 256 KB.</summary>
    public static void Run(Action body)
    {
        Exception? failure = null;
        var thread = new Thread(() => failure = Record.Exception(body), 256 << 10);
        thread.Start();
        thread.Join();
        if (failure is not null)
        {
            ExceptionDispatchInfo.Throw(failure);
        }
    }
}
