// ASP.NET Core Identity's own endpoints with their default settings, over users kept in memory.
using Microsoft.AspNetCore.Identity;

var builder = WebApplication.CreateBuilder(args);
builder.Services.AddAuthorization();
builder.Services.AddIdentityApiEndpoints<IdentityUser>();
builder.Services.AddSingleton<IUserStore<IdentityUser>, MemoryStore>();
builder.Services.AddSingleton<IEmailSender<IdentityUser>, PrintedMail>();

var app = builder.Build();
app.MapIdentityApi<IdentityUser>();
app.Run();
