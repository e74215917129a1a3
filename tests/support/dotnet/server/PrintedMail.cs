using Microsoft.AspNetCore.Identity;

// Prints each message as "mail KIND ADDRESS CONTENT", for the tests to read.
sealed class PrintedMail : IEmailSender<IdentityUser>
{
    static Task Print(string kind, string address, string content) =>
        Console.Out.WriteLineAsync($"mail {kind} {address} {System.Net.WebUtility.HtmlDecode(content)}");

    public Task SendConfirmationLinkAsync(IdentityUser _, string to, string link) => Print("confirm", to, link);
    public Task SendPasswordResetLinkAsync(IdentityUser _, string to, string link) => Print("reset-link", to, link);
    public Task SendPasswordResetCodeAsync(IdentityUser _, string to, string code) => Print("reset", to, code);
}
